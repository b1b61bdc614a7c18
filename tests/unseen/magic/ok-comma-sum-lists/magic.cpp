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
    printf("Order %d by %d\n", n, n);
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) printf("%-4d", sq[i][j]);
        printf("\n\n");
    }
    for (int pass = 0; pass < 2; pass++) {
        printf(pass ? "Columns: " : "Rows: ");
        for (int i = 0; i < n; i++) {
            int t = 0;
            for (int j = 0; j < n; j++) t += pass ? sq[j][i] : sq[i][j];
            printf("%d%s", t, i < n - 1 ? ", " : "\n");
        }
    }
}

int main() {
    int n;
    while (true) {
        cout << "Size, 1 to 29 (0 stops)? ";
        cin >> n;
        if (n == 0) break;
        if (n % 2 == 0) cout << "That size is even." << endl;
        else { build(n); show(n); }
    }
    return 0;
}
