#include <stdio.h>
#include <windows.h>

void main()
{
    HANDLE out = GetStdHandle(STD_OUTPUT_HANDLE);
    SetConsoleTitle(TEXT("Mind Reader"));
    srand((unsigned)time(NULL));
    char secret = 65 + rand() % 26;
    printf("Program: Mind Reader\nProgrammer: Dex Foyle\nLab time: Tue 8am\nDate: 9-1-2026\nCompiler/OS: Visual Studio, Windows 11\n\n");
    for (int i = 99; i >= 0; i--) {
        SetConsoleTextAttribute(out, 7);
        printf("%3d:", i);
        SetConsoleTextAttribute(out, FOREGROUND_GREEN | FOREGROUND_INTENSITY);
        printf("%c", i % 9 ? 65 + rand() % 26 + 32 * (rand() % 2) : secret);
        if (i % 10 == 0) printf("\n");
    }
    SetConsoleTextAttribute(out, 7);
    printf("\nPick a two-digit number, subtract its digits, remember the letter and press Enter.\n");
    system("pause>nul");
    printf("Your letter --> %c <--\n", secret);
    system("pause>nul");
}
