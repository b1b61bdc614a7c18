#include <iostream>
#include <iomanip>
#include <vector>
using namespace std;

vector<vector<int> > sq(10, vector<int>(10));

// Walks up and to the right, wrapping round.
void build(int n) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) sq.at(i).at(j) = 0;
    int r = 0, c = n / 2;
    for (int k = 1; k <= n * n; k++) {
        sq[r][c] = k;
        if (k % n == 0) r = (r + 1) % n;
        else { r = (r + n - 1) % n; c = (c + 1) % n; }
    }
}

// Prints the rows.
void show(int n) {
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) cout << setw(5) << sq[i][j];
        cout << endl;
    }
}

int main() {
    int n;
    do {
        cout << "Enter an odd number: ";
        cin >> n;
    } while (n % 2 == 0);
    build(n);
    show(n);
}
