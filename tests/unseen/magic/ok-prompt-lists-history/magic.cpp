#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define MAX 31
int box[MAX][MAX];

/* Puts k at r,c and calls itself for k+1. */
void place(int n, int k, int r, int c) {
    box[r][c] = k;
    if (k == n*n) return;
    if (box[(r+n-1)%n][(c+1)%n]) place(n, k+1, r+1, c);
    else place(n, k+1, (r+n-1)%n, (c+1)%n);
}

/* Prints box with row numbers. */
void dump(int n) {
    for (int r = 0; r < n; r++) {
        printf("%2d)", r+1);
        for (int c = 0; c < n; c++) printf(" %3d", box[r][c]);
        puts("");
    }
}

/* Keeps asking, and remembers what was asked. */
int main() {
    char line[80];
    int past[500], count = 0;
    for (;;) {
        printf("Sizes so far:");
        for (int i = 0; i < count; i++) printf(" %d", past[i]);
        printf("\nNext size: ");
        if (!fgets(line, 80, stdin)) break;
        int n = atoi(line);
        if (n == 0) break;
        if (count < 500) past[count++] = n;
        if (n % 2 == 0) { puts("Oops, not odd"); continue; }
        memset(box, 0, sizeof box);
        place(n, 1, 0, n/2);
        dump(n);
    }
}
