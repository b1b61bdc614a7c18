#include <stdio.h>
#include <stdlib.h>
#include <time.h>

char randomLetter()
{
    if (rand() % 2 == 0) return 'A' + rand() % 26;
    return 'a' + rand() % 26;
}

int main()
{
    srand(time(0));
    char secret = randomLetter();
    printf("Program #1: Mind Reader\nAuthor: Nilo Vargess\nLab: Tues 9am   TA name: Orla Finch\nDate: 9/4/26\nSystem: Xcode on a Mac\n\n");
    printf("1. Choose a two-digit number, say 58.\n2. Subtract both digits: 58 - 5 - 8 = 45.\n3. Remember the letter beside your result.\n4. Press Return.\n\n");
    for (int i = 99; i >= 0; i--) {
        printf("%d. %c\t", i, i % 9 == 0 ? secret : randomLetter());
        if (i % 10 == 0) printf("\n");
    }
    getchar();
    printf("Letter *%c*", secret);
}
