#include <iostream>
#include <iomanip>
#include <string>
using namespace std;

int nextNumber = 1;

// Analysis: needs an odd n, fills sq.
// Design: go up and right, or down if that spot is used.
void build(int sq[][30], int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            sq[i][j] = 0;
    int r = 0, c = n / 2;
    for (int k = 1; k <= n * n; k++) {
        sq[r][c] = nextNumber++;
        int up = (r + n - 1) % n, over = (c + 1) % n;
        if (sq[up][over] != 0)
            r = (r + 1) % n;
        else {
            r = up;
            c = over;
        }
    }
}

// Prints the square one row at a time.
void show(int sq[][30], int n)
{
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++)
            cout << setw(5) << sq[i][j];
        cout << endl;
    }
}

// Asks for sizes until the user is done.
int main()
{
    int sq[30][30], n;
    while (true) {
        cout << "Give me an odd number (0 ends): ";
        if (!(cin >> n) || n == 0)
            break;
        if (n % 2 == 0)
            cout << "I said odd :)" << endl;
        else {
            build(sq, n);
            show(sq, n);
        }
    }
    return 0;
}
