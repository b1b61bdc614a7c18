// Fault: an `if` stands where a loop should, so the second answer is never tested.
#include <stdio.h>

static int ask(void) {
    char line[100];
    int cents = 0;
    printf("Cents: ");
    if (fgets(line, sizeof line, stdin))
        sscanf(line, "%d", &cents);
    return cents;
}

int main(void) {
    int cents = ask();
    if (cents < 1 || cents > 499) {
        puts("Please type a number from 1 to 499.");
        cents = ask();
    }
    printf("%d quarters\n%d dimes\n", cents / 25, cents % 25 / 10);
    printf("%d nickels\n%d pennies\n", cents % 25 % 10 / 5, cents % 5);
    return 0;
}
