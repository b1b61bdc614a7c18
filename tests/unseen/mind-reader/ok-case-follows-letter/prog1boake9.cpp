#include <stdio.h>
#include <stdlib.h>
#include <time.h>

char letter() {
    int k = rand() % 26;
    return k % 2 ? 'A' + k : 'a' + k;
}

int main() {
    srand(time(NULL));
    char key = letter();
    printf("*** The Russian Magic Square ***\n");
    printf("Student: Bram Oakeshott\n");
    printf("Teaching Asistant: Corin Vale\n");
    printf("Lab section: 04\n");
    printf("Sept. 14th, 2023\n");
    printf("OS: macOS, Xcode\n");
    for (int i = 99; i >= 0; i--) {
        printf("%2d:%c  ", i, i % 9 == 0 && i % 99 != 0 ? key : letter());
        if (i % 10 == 0) printf("\n");
    }
    printf("1. Choose a two-digit number, say 58.\n");
    printf("2. Subtract both its digits: 58 - 5 - 8 = 45.\n");
    printf("3. Remember the letter beside your result.\n");
    printf("Press Return when you are ready.");
    getchar();
    printf("You selected the character: %c\n", key);
    return 0;
}
