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
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++)
            cout << setw(5) << sq[i][j];
        cout << endl;
    }
}

// Analysis: reads sizes until 0.
// Design: test the size, build, show, repeat.
int main()
{
    int sq[30][30], n;
    string problem;
    while (true) {
        cout << "Enter n. Even numbers are an error. 0 quits: ";
        if (!(cin >> n) || n == 0)
            break;
        if (n % 2 == 0) {
            cout << "You entered " << n << "\n----------\n";
            problem = "Error: even number";
        } else {
            cout << "You entered " << n << "\n----------\n";
            build(sq, n);
            show(sq, n);
        }
    }
    return 0;
}
