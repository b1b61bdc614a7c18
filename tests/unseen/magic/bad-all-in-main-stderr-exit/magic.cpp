#include <iostream>
#include <iomanip>
#include <cstdio>
using namespace std;

int sq[30][30];

/* void build(int n) { ... }
   void show(int n) { ... } */
int main() {
    int n;
    cout << "?";
    cin >> n;
    if (n % 2 == 0) { cerr << "size must be odd\n"; return 2; }
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) sq[i][j] = 0;
    int r = 0, c = n / 2;
    for (int k = 1; k <= n * n; k++) {
        sq[r][c] = k;
        if (k % n == 0) r = (r + 1) % n;
        else { r = (r + n - 1) % n; c = (c + 1) % n; }
    }
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) cout << sq[i][j] << " ";
        cout << endl;
    }
}
