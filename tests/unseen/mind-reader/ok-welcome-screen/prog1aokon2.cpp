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
    printf("Prog 1 - Mind Games\nAuthor: Adaeze Okonta\nLab: Wed 1pm\nDate: Sept. 2\nSystem: Windows, Code::Blocks\n\nPress Enter to begin...");
    getchar();
    for (int i = 99; i >= 0; i--) {
        printf("%2d:%c ", i, i % 9 == 0 ? secret : randomLetter());
        if (i % 10 == 0) printf("\n");
    }
    printf("\nA) Choose a two-digit number.\nB) Subtract both digits from it.\nC) Remember the letter by the result.\nD) Press Enter.\n");
    getchar();
    printf("\n+-----------------+\n| Your letter is: |\n|        %c        |\n+-----------------+\n", secret);
}
