#include <stdio.h>
#include <stdlib.h>
#define SIDE 30

static void
build(int (*sq)[SIDE], int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) sq[i][j] = 0;
    int r = 0, c = n / 2;
    for (int k = 1; k <= n * n; k++) {
        sq[r][c] = k;
        if (k % n == 0) r = (r + 1) % n;
        else { r = (r + n - 1) % n; c = (c + 1) % n; }
    }
}

static void
show(int (*sq)[SIDE], int n)
{
    int k;
    for (k = 0; k < n * n; k++)
        printf("%3d%c", sq[k / n][k % n], k % n == n - 1 ? '\n' : '|');
}

int main(void)
{
    int n, (*sq)[SIDE] = (int (*)[SIDE])calloc(SIDE, sizeof *sq);
again:
    printf("N=");
    scanf("%d", &n);
    if (n == 0) exit(-1);
    if (n % 2 == 0) { puts("E01"); goto again; }
    build(sq, n);
    show(sq, n);
    goto again;
}
