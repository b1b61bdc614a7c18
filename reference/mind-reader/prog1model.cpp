// The Russian Magic Square. A two-digit number less its digits is always a
// multiple of 9, so all of those cells get the same letter.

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
        printf("%2d:%c%c", number, letter, number % 10 == 0 ? '\n' : ' ');
    }
}

int main()
{
    srand(time(0));
    char special = randomLetter();
    showHeader();
    showTable(special);
    printf("\n1. Choose a two-digit number.\n"
           "2. Subtract both of its digits from it.\n"
           "3. Remember the letter beside the result.\n"
           "4. Press Return, and I will read your mind. ");
    getchar();
    printf("You selected the character: %c\n", special);
}
