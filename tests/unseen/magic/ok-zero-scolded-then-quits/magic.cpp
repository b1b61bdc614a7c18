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

// Prints the square one row at a time.
void show(int sq[][30], int n)
{
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++)
            cout << setw(5) << sq[i][j];
        cout << endl;
    }
}

// Loop until 0.
int main()
{
    int sq[30][30];
    int n;
    do {
        n = 0;
        cout << "Enter n: ";
        cin >> n;
        cout << "You entered " << n << endl;
        if (n % 2 == 1) {
            build(sq, n);
            show(sq, n);
        }
        else
            cout << n << " is even. Maybe you meant " << n - 1 << " or " << n + 1 << "?" << endl;
    } while (n != 0);
    return 0;
}
