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
    int d1 = 0, d2 = 0;
    for (int i = 0; i < n; i++) {
        d1 += sq[i][i];
        d2 += sq[i][n - 1 - i];
    }
    cout << string(7 * n, ' ') << "  / " << d2 << endl;
    for (int i = 0; i < n; i++) {
        int t = 0;
        for (int j = 0; j < n; j++) {
            cout << setw(7) << sq[i][j];
            t += sq[i][j];
        }
        cout << " -> " << t << endl;
    }
    for (int j = 0; j < n; j++) cout << setw(7) << "v";
    cout << endl;
    for (int j = 0; j < n; j++) {
        int t = 0;
        for (int i = 0; i < n; i++) t += sq[i][j];
        cout << setw(7) << t;
    }
    cout << "  \\ " << d1 << endl;
}

// Analysis: reads sizes until 0.
// Design: test the size, build, show, repeat.
int main()
{
    int sq[30][30], n;
    while (true) {
        cout << "n = ";
        if (!(cin >> n) || n == 0)
            break;
        if (n % 2 == 0) {
            cout << "n = " << n << " is a multiple of 2, so I am skipping it.\n";
        } else {
            build(sq, n);
            show(sq, n);
        }
    }
    return 0;
}
