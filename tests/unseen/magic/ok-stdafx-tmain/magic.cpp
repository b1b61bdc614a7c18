#include "stdafx.h"
#include <conio.h>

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

void Display(int a[][30], int n)
{
	for (int i = 0; i < n; i++)
	{
		for (int j = 0; j < n; j++) printf_s("%5d", a[i][j]);
		printf_s("\n");
	}
}

int _tmain(int argc, _TCHAR* argv[])
{
	int a[30][30], n;
	do
	{
		printf_s("Enter the dimension: ");
		scanf_s("%d", &n);
		if (n % 2) { build(a, n); Display(a, n); }
		else if (n) printf_s("Invalid dimension.\n");
	} while (n);
	printf_s("Hit a key to close this window");
	_getch();
	return 0;
}
