// Correct: a table in another order, with short labels above the numbers and two decimals.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int compare(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

int main(void) {
    double x[100], sum = 0, squares = 0;
    int n;
    printf("n = ");
    if (scanf("%d", &n) != 1 || n < 1 || n > 100)
        return 1;
    for (int i = 0; i < n; i++) {
        printf("x[%d] = ", i);
        if (scanf("%lf", &x[i]) != 1)
            return 1;
        sum += x[i];
        squares += x[i] * x[i];
    }
    qsort(x, n, sizeof x[0], compare);
    double average = sum / n;
    printf("%10s%10s%10s\n", "STDEV", "MEDIAN", "AVG");
    printf("%10.2f%10.2f%10.2f\n", sqrt(squares / n - average * average),
           (x[(n - 1) / 2] + x[n / 2]) / 2, average);
    return 0;
}
