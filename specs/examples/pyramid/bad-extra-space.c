// Fault: every row starts one space too far to the right.
#include <stdio.h>

static void repeat(char sign, int count) {
    for (int i = 0; i < count; i++)
        putchar(sign);
}

int main(void) {
    int height;
    printf("Height: ");
    if (scanf("%d", &height) != 1 || height < 1 || height > 20) {
        puts("The height must be from 1 to 20.");
        return 1;
    }
    for (int row = 0; row < height; row++) {
        repeat(' ', height - row);
        repeat('*', 2 * row + 1);
        putchar('\n');
    }
    return 0;
}
