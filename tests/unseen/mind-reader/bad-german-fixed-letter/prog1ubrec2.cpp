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
    const char secret = 'X';
    printf("Programm: Gedankenleser\nAutor: Ulf Brechtel\nLabor: Dienstag 10 Uhr\nDatum: 01.09.2026\nSystem: Qt Creator\n\n");
    for (int i = 99; i >= 0; i--) {
        printf("%2d → %c  ", i, i % 9 == 0 ? secret : randomLetter());
        if (i % 10 == 0) printf("\n");
    }
    printf("Denk dir eine zweistellige Zahl, z. B. 47, und ziehe beide Ziffern ab.\nMerk dir den Buchstaben und drücke die Eingabetaste.\n");
    getchar();
    printf("Dein Buchstabe ist »%c«.\n", secret);
}
