#pragma warning(disable:4996)
#include <stdio.h>

void main(void)
{
    void build(int a[][30], int n);
    void show(int a[][30], int n);
    int a[30][30], n;
    while (1) {
        printf("1~29 사이의 홀수 입력 (종료 0) : ");
        scanf_s("%d", &n);
        if (n == 0) break;
        if (n % 2 == 0) { printf("짝수는 안 됩니다.\n"); continue; }
        build(a, n);
        show(a, n);
    }
}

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

// 마방진 출력
void show(int a[][30], int n)
{
    printf("%d x %d 마방진\n", n, n);
    for (int i = 0; i < n; i++, puts(""))
        for (int j = 0; j < n; j++) printf("%4d", a[i][j]);
}
