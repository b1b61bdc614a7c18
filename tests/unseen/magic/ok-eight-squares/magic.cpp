#include <iostream>
#include <iomanip>
#include <cstdio>
using namespace std;

int sq[30][30];

// Walks up and to the right, wrapping round.
void build(int n) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) sq[i][j] = 0;
    int r = 0, c = n / 2;
    for (int k = 1; k <= n * n; k++) {
        sq[r][c] = k;
        if (k % n == 0) r = (r + 1) % n;
        else { r = (r + n - 1) % n; c = (c + 1) % n; }
    }
}

// Prints the rows.
void show(int n) {
    for (int v = 7; v >= 0; v--) {
        cout << "Square #" << 8 - v << " of 8\n";
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) {
                int a = v & 1 ? n - 1 - i : i, b = v & 2 ? n - 1 - j : j;
                cout << setw(4) << (v & 4 ? sq[b][a] : sq[a][b]);
            }
            cout << '\n';
        }
    }
}

int main() {
    int n;
    while (true) {
        cout << "Size: ";
        cin >> n;
        if (n == 0) break;
        if (n % 2 == 0) cout << "That size is even." << endl;
        else { build(n); show(n); }
    }
    return 0;
}
