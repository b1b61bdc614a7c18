#include <stdio.h>
#define MAX 30
typedef int Row[MAX];
static Row grid[MAX];

/* Fills the grid: up and right, or down when blocked. */
static void
fill_grid(int n)
{
    int r, c, k;
    for (r = 0; r < n; r++)
        for (c = 0; c < n; c++) grid[r][c] = 0;
    for (k = 1, r = 0, c = n / 2; k <= n * n; k++) {
        int up = r ? r - 1 : n - 1, over = (c + 1) % n;
        grid[r][c] = k;
        if (grid[up][over]) r++;
        else r = up, c = over;
    }
}

/* Prints the grid with a sign column left blank. */
static void
print_grid(int n)
{
    for (int k = 0; k < n * n; k++)
        printf("% 5d%s", grid[k / n][k % n], k % n == n - 1 ? " ;\n" : " ,");
}

/* Asks until 0. */
int
main(void)
{
    int n;
    while (printf("Order? "), scanf("%d", &n) == 1 && n)
        if (n & 1) fill_grid(n), print_grid(n);
        else puts("\aOdd, please.");
    return 0;
}
