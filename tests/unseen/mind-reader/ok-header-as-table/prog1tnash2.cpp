#include <stdio.h>
#include <stdlib.h>
#include <time.h>

char letter()
{
    return (rand() % 2 ? 'A' : 'a') + rand() % 26;
}

int main()
{
    const char *form = "%-16s%-14s%-10s%-12s%s\n";
    printf(form, "Program", "Author", "Lab", "Date", "System");
    printf(form, "-------", "------", "---", "----", "------");
    printf(form, "Mind Reader", "Luis Ortega", "Wed 9am", "9/9/2024", "Qt Creator, Linux");
    printf("\n");
    srand(time(NULL));
    char magic = letter();
    for (int i = 99; i >= 0; i--) {
        if (i % 10 == 9)
            printf("the %d0s |  ", i / 10);
        printf("%2d:%c ", i, i % 9 == 0 ? magic : letter());
        if (i % 10 == 0)
            printf("\n");
    }
    printf("\n");
    printf("Choose a two-digit number and subtract both of its digits from it.\n");
    printf("Find the result above and remember the letter beside it.\n");
    printf("Press Return when you are ready.\n");
    getchar();
    printf("The crystal ball shows...%c...spooky, huh?\n", magic);
    return 0;
}
