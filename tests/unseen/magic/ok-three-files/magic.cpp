#include <cstdio>
#include "board.h"

int main() {
    int n;
    while (printf("?"), scanf("%d", &n) == 1 && n)
        if (n % 2) display(create(n));
        else puts("even!");
}
