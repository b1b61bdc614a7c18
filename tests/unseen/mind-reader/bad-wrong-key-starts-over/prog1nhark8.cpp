#include <stdio.h>
#include <stdlib.h>
#include <time.h>

char letter() {
    return (rand() % 2 ? 'A' : 'a') + rand() % 26;
}

int main() {
    srand(time(NULL));
    char key = letter();
    printf("Program: Russian Magic Square\n");
    printf("Author: Nell Harkaway\n");
    printf("Lab: Tuesday 2pm\n");
    for (int i = 99; i >= 0; i--) {
        printf("%2d:%c  ", i, i % 9 == 0 ? key : letter());
        if (i % 10 == 0) printf("\n");
    }
    printf("1. Choose a two-digit number, say 58.\n");
    printf("2. Subtract both its digits: 58 - 5 - 8 = 45.\n");
    printf("3. Remember the letter beside your result.\n");
    printf("Enter 'r' to reveal: ");
    char line[40] = "";
    fgets(line, 40, stdin);
    if (line[0] != 'r') return main();
    printf("Letter *%c*", key);
    return 0;
}
