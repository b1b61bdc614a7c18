#include <iostream>
#include <iomanip>
#include <string>
using namespace std;

// Analysis: needs an odd n, fills sq.
// Design: go up and right, or down if that spot is used.
void build(int sq[][30], int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            sq[i][j] = 0;
    int r = 0, c = n / 2;
    for (int k = 1; k <= n * n; k++) {
        sq[r][c] = k;
        int up = (r + n - 1) % n, over = (c + 1) % n;
        if (sq[up][over] != 0)
            r = (r + 1) % n;
        else {
            r = up;
            c = over;
        }
    }
}

// Shows the blank board next to the finished one.
void show(int blank[][30], int sq[][30], int n)
{
    cout << "Before (left) and after (right):\n";
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++)
            cout << blank[i][j] << ' ';
        cout << (i == n / 2 ? " ==> " : "     ");
        for (int j = 0; j < n; j++)
            cout << setw(4) << sq[i][j];
        cout << '\n';
    }
}

// Asks for sizes until the user is done.
int main()
{
    int blank[30][30] = {}, sq[30][30], n;
    while (true) {
        cout << "Board size? ";
        if (!(cin >> n) || n == 0)
            break;
        if (n % 2 == 0)
            cout << "No can do, that one is even." << endl;
        else {
            build(sq, n);
            show(blank, sq, n);
        }
    }
    return 0;
}
