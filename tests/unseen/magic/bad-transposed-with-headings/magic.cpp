#include <string>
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

void show(int a[][30], int n)
{
    cout << "    ";
    for (int x = 1; x <= n; x++) cout << setw(5) << "C" + to_string(x);
    cout << "\n" << string(4 + 5 * n, '-') << "\n";
    for (int y = 0; y < n; y++) {
        cout << setw(4) << "R" + to_string(y + 1);
        for (int x = 0; x < n; x++) cout << setw(5) << a[x][y];
        cout << "\n";
    }
}

int main()
{
    int a[30][30], n;
    while (cout << "Side length --> " && cin >> n && n > 0) {
        if (n % 2 == 0) cerr << "Cannot build " << n << " by " << n << "\n";
        else { build(a, n); show(a, n); }
    }
}
