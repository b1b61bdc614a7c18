#include <stdio.h>
#include <stdlib.h>
#include <time.h>

// A letter of either case.
char randomLetter()
{
    char first = rand() % 2 == 0 ? 'A' : 'a';
    return first + rand() % 26;
}

void showHeader()
{
    printf("Program: The Russian Magic Square\n"
           "Author:  the grade project\n"
           "Lab:     Tuesday 9am\n"
           "TA:      none\n"
           "Date:    15 January 2026\n"
           "System:  g++ on Linux\n\n");
}

// Shows 99 down to 0, ten to a row.
void showTable(char special)
{
    for (int number = 99; number >= 0; number--) {
        char letter = number % 9 == 0 ? special : randomLetter();
        printf("%2d:%c ", number, letter);
        if (number == 90) printf("  | Pick any number,");
        if (number == 80) printf("  | subtract its digits,");
        if (number == 70) printf("  | and find the result here.");
        if (number % 10 == 0) printf("\n");
    }
}

int main()
{
    srand(time(0));
    char special = randomLetter();
    showHeader();
    showTable(special);
    printf("Press Enter to continue\n");
    getchar();
    printf("You selected the character: %c\n", special);
}
