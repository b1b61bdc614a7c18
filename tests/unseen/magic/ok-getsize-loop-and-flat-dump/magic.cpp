#include <iostream>
#include <iomanip>
#include <string>
using namespace std;

// Analysis: takes an odd n and fills sq.
// Design: go up and right; after every n numbers go down instead.
void build(int sq[][30], int n)
{
    int r = 0, c = n / 2;
    for (int k = 1; k <= n * n; k++) {
        sq[r][c] = k;
        if (k % n == 0)
            r++;
        else {
            r = (r + n - 1) % n;
            c = (c + 1) % n;
        }
    }
}

// Analysis: shows the square.
// Design: nested loops, a row at a time.
void show(int sq[][30], int n)
{
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++)
            cout << setw(5) << sq[i][j];
        cout << endl;
    }
}

// Keeps asking until the size is odd or 0.
int getSize()
{
    int n = 0;
    cout << "Enter the size: ";
    cin >> n;
    while (n != 0 && n % 2 == 0) {
        cout << "Enter the size (it has to be ODD): ";
        cin >> n;
    }
    return n;
}

// Builds and shows until the size is 0.
int main()
{
    int sq[30][30];
    for (int n = getSize(); n != 0; n = getSize()) {
        build(sq, n);
        show(sq, n);
        cout << "In memory:";
        for (int k = 0; k < n * n; k++) cout << " " << sq[k / n][k % n];
        cout << endl;
    }
}
