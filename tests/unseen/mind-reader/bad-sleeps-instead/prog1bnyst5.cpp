#include <windows.h>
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
    printf("Program: Mind Reader\nAuthor: Bram Nystrom\nLab: Wed 3pm\nDate: 9/2/2026\nSystem: Dev-C++ 5.11\n\n");
    for (int i = 99; i >= 0; i--) {
        printf("%2d:%c ", i, i % 9 == 0 ? secret : randomLetter());
        if (i % 10 == 0) printf("\n");
    }
    printf("Choose a two-digit number, subtract both digits, remember the letter and press Return.\n");
    Sleep(3000);
    printf("You selected the character: %c\n", secret);
    system("pause");
}
