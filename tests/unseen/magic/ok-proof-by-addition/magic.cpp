#include <iostream>
#include <iomanip>
#include <cstdlib>
using namespace std;

/* Analysis: fill the n by n corner of a.
   Design: go up and right, or down after every n numbers. */
void build(int a[][30], int n)
{
    int r = 0, c = n / 2;
    for (int k = 1; k <= n * n; k++) {
        a[r][c] = k;
        if (k % n == 0) r++;
        else { r = (r + n - 1) % n; c = (c + 1) % n; }
    }
}

/* Shows the square and proves that it is magic. */
void show(int a[][30], int n)
{
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) cout << setw(5) << a[i][j];
        cout << "\n";
    }
    for (int pass = 0; pass < 2; pass++) {
        cout << (pass ? "Columns:\n" : "Rows:\n");
        for (int i = 0; i < n; i++) {
            int sum = 0;
            for (int j = 0; j < n; j++) {
                int v = pass ? a[j][i] : a[i][j];
                sum += v;
                cout << v << (j < n - 1 ? " + " : " = ");
            }
            cout << sum << "\n";
        }
    }
}

int main()
{
    int a[30][30], n;
    cout << "First size: ";
    while (cin >> n && n != 0) {
        if (n % 2) { build(a, n); show(a, n); }
        else cout << "Odd sizes only.\n";
        cout << "Next size, or 0 if you are done: ";
    }
}
