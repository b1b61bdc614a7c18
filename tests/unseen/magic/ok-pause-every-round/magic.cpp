#include <iostream>
#include <iomanip>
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
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) cout << setw(4) << a[i][j];
        cout << "\n\n";
    }
}

int main(int argc, char *argv[])
{
    int a[30][30], n;
    system("title Magic Squares");
    system("color 1F");
top:
    system("CLS");
    cout << "===== MAGIC SQUARES =====\nEnter n (0 exits): ";
    cin >> n;
    if (n == 0) return EXIT_SUCCESS;
    if (n % 2 == 0) cout << "\aThat number is even!\n";
    else { build(a, n); show(a, n); }
    system("PAUSE");
    goto top;
}
