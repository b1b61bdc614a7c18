#include <cstdio>
#include <map>
std::map<int, int> square;   // used like square[row][col]

// Places the numbers up and to the right.
void place(int n) {
    int r = 0, c = n / 2;
    for (int k = 1; k <= n * n; k++) {
        square[r * 100 + c] = k;
        if (k % n == 0) r++;
        else { r = (r + n - 1) % n; c = (c + 1) % n; }
    }
}

// Prints them.
void draw(int n) {
    const char *after[2] = {" :", "\n"};
    int last[30] = {0};
    last[n - 1] = 1;
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++)
            printf("%4d%s", square[r * 100 + c], after[last[c]]);
}

// Loops until 0.
int main() {
    int n;
    for (;;) {
        printf("square[n][n], n = ");
        if (scanf("%d", &n) != 1 || n == 0) return 0;
        if (n % 2 == 0) { printf("pick again, that was even\n"); continue; }
        place(n);
        draw(n);
    }
}
