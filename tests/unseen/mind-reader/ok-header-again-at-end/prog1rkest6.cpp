#include <stdio.h>
#include <stdlib.h>
#include <time.h>

char randomLetter()
{
    if (rand() % 2 == 0) return 'A' + rand() % 26;
    return 'a' + rand() % 26;
}

void info()
{
    printf("Name:    Rowan J Kestrel\nProgram: 1, Guess the Letter\nLab:     B\nDate:    2026-09-01\nSystem:  C on Code::Blocks\n\n");
}

int main()
{
    srand((unsigned char)time(0));
    char secret = randomLetter();
    info();
    for (int i = 99; i >= 0; i--) {
        printf("%2d:%c ", i, i % 9 == 0 ? secret : randomLetter());
        if (i % 10 == 0) printf("\n");
    }
    printf("Pick a 2-digit number, subtract its digits, note the letter, press Return: ");
    getchar();
    printf("Letter:%c\n\n", secret);
    info();
}
