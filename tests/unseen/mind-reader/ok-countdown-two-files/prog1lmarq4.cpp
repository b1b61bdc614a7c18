#include "effects.h"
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
    printf("/* Program: Psychic Square */\n/* Author:  Luc Marquand   */\n/* Lab:     Thu 4pm        */\n/* Date:    %s    */\n/* System:  Xcode          */\n", __DATE__);
    for (int i = 99; i >= 0; i--) {
        printf("%2d:%c ", i, i % 9 == 0 ? secret : randomLetter());
        if (i % 10 == 0) printf("\n");
    }
    printf("Choose a two-digit number, subtract both digits, remember the letter.\nPress Return when you have it.");
    getchar();
    countdown();
    slowly("The character you picked is... ");
    printf("%c\n", secret);
}
