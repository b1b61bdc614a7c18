#include <iostream>
#include <iomanip>
#include <cstdlib>
using namespace std;

int grid[30][30];

// Prints the grid as it stands.
void print(int n)
{
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) cout << setw(4) << grid[i][j];
        cout << endl;
    }
}

// Fills the grid, and shows the work when it is small.
void fillIn(int n)
{
    for (int i = 0; i < 900; i++) grid[i / 30][i % 30] = 0;
    int r = 0, c = n / 2;
    for (int k = 1; k <= n * n; k++) {
        grid[r][c] = k;
        if (n <= 5 && k < n * n) {
            cout << "Step " << k << ": row " << r << ", column " << c << endl;
            print(n);
        }
        if (k % n) { r = (r + n - 1) % n; c = (c + 1) % n; }
        else r++;
    }
}

int main()
{
    int n = -1;
    while (n != 0) {
        cout << "n = ";
        cin >> n;
        if (n % 2 == 1) { fillIn(n); cout << "Finished:" << endl; print(n); }
        else if (n > 0) cout << "n has to be odd" << endl;
    }
}
