#include <iostream>
#include <iomanip>
#include <cstdlib>
using namespace std;

/* Analysis: fill the n by n corner of a.
   Design: go up and right, or down after every n numbers. */
void construir(int a[][30], int n)
{
    int r = 0, c = n / 2;
    for (int k = 1; k <= n * n; k++) {
        a[r][c] = k;
        if (k % n == 0) r++;
        else { r = (r + n - 1) % n; c = (c + 1) % n; }
    }
}

void mostrar(int a[][30], int n)
{
    cout << "Quadrado mágico " << n << "x" << n << ", soma " << n * (n * n + 1) / 2 << endl;
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) cout << "| " << a[i][j] << " ";
        cout << "|" << endl;
    }
}

int main()
{
    int a[30][30], n;
    do {
        cout << "Digite a ordem: ";
        cin >> n;
        if (n % 2 != 0) { construir(a, n); mostrar(a, n); }
        else if (n != 0) cout << "Erro: número par." << endl;
    } while (n != 0);
}
