#include <stdio.h>
#include <stdlib.h>

/* m[r][c] lives at r * n + c */
int *generate(int n)
{
    int *m = (int *)malloc(n * n * sizeof(int));
    int r = 0, c = n / 2;
    for (int k = 1; k <= n * n; k++) {
        *(m + r * n + c) = k;
        if (k % n == 0) r++;
        else { r = (r - 1 + n) % n; c = (c + 1) % n; }
    }
    return m;
}

void dump(int *m, int n)
{
    for (int i = 0; i < n * n; i++) printf("%03d%c", m[i], i % n == n - 1 ? '\n' : ' ');
    free(m);
}

int main()
{
    int n;
    printf("n> ");
    while (scanf("%d", &n) == 1 && n != 0) {
        if (n % 2 == 0) printf("odd numbers please\n");
        else if (n > 15) printf("too big for the window\n");
        else dump(generate(n), n);
        printf("n> ");
    }
    return 0;
}
