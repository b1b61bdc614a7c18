#include <iomanip>
#include <iostream>
#include <string>
using namespace std;

void build(int square[][30], int n) {
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++) square[r][c] = 0;
    for (int c = 0; c < n; c++) square[n][c] = c % 2;
    int row = 0, col = n / 2;
    for (int k = 1; k <= n * n; k++) {
        square[row][col] = k;
        int up = (row + n - 1) % n, right = (col + 1) % n;
        if (square[up][right]) row++;
        else { row = up; col = right; }
    }
}

void show(int square[][30], int n) {
    for (int r = 0; r <= n; r++) {
        for (int c = 0; c < n; c++) cout << setw(5) << square[r][c];
        cout << endl;
    }
}

int main() {
    int square[30][30] = {}, n;
    cout << "Enter the size: ";
    while (cin >> n && n != 0) {
        if (n % 2 == 0) {
            cout << "That is even.\nEnter the size: ";
            continue;
        }
        build(square, n);
        show(square, n);
        cout << "Enter the size: ";
    }
}
