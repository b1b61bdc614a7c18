#include <iostream>
#include <iomanip>
#include <cstdlib>
using namespace std;

/* Analysis: fill the n by n corner of a.
   Design: go up and right, or down after every n numbers. */
void remplir(int a[][30], int n)
{
    int r = 0, c = n / 2;
    for (int k = 1; k <= n * n; k++) {
        a[r][c] = k;
        if (k % n == 0) r++;
        else { r = (r + n - 1) % n; c = (c + 1) % n; }
    }
}

void afficher(int a[][30], int n)
{
    cout << "Carré d'ordre " << n << " :\n\n";
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) cout << setw(2) << a[i][j] << "  ";
        cout << "\n\n";
    }
}

int main()
{
    int a[30][30], n;
    while (true) {
        cout << "Ordre du carré (-1 pour quitter) : ";
        if (!(cin >> n) || n == -1) break;
        if (n % 2 == 0) cout << "Il faut un nombre impair.\n";
        else { remplir(a, n); afficher(a, n); }
    }
}
