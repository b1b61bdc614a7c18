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
    printf("Author: Milo Strand\n");
    printf("Lab: Tuesday 2pm\n");
    printf("Date: 14 September 2023\n");
    printf("System: Dev-C++ on Windows 10\n");
    fflush(stdout);
    fprintf(stderr, "       ");
    for (int u = 9; u >= 0; u--) fprintf(stderr, "|   %d  ", u);
    for (int i = 99; i >= 0; i--) {
        if (i % 10 == 9) fprintf(stderr, "\nRow %2d ", 10 - i / 10);
        fprintf(stderr, "| %2d:%c ", i, i % 9 ? letter() : key);
    }
    fprintf(stderr, "\n");
    printf("1. Choose a two-digit number, say 58.\n");
    printf("2. Subtract both its digits: 58 - 5 - 8 = 45.\n");
    printf("3. Remember the letter beside your result.\n");
    printf("Press Return when you are ready.");
    getchar();
    printf("You selected the character: %c\n", key);
    return 0;
}
