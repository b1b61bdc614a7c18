#include <iostream>
#include <ctime>

char letter() {
    return (rand() % 2 ? 'A' : 'a') + rand() % 26;
}

int main() {
    srand(time(NULL));
    char key = letter();
    printf("Lab: Wed 9am, TA name: Corin Vale\n");
    printf("System: Qt Creator on Ubuntu\n");
    printf("Date: 9/14/23\n");
    printf("Name: Tavi Mossgrove\n");
    printf("Program #1: Mind Reader\n");
    for (int i = 99; i >= 0; i--) {
        printf("%2d:%c  ", i, i % 9 == 0 ? key : letter());
        if (i % 10 == 0) printf("\n");
    }
    printf("1. Choose a two-digit number, say 58.\n");
    printf("2. Subtract both its digits: 58 - 5 - 8 = 45.\n");
    printf("3. Remember the letter beside your result.\n");
    printf("Hit Enter...");
    std::cin.ignore();
    std::cout << "Letter: " << key;
    return 0;
}
