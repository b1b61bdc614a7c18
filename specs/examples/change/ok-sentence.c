// Correct: one sentence that repeats the amount, uses singulars and leaves out unneeded coins.
#include <stdio.h>

static int pay(int cents, int worth, const char *one, const char *many) {
    int count = cents / worth, rest = cents % worth;
    if (count > 0)
        printf("%d %s%s", count, count == 1 ? one : many, rest ? ", " : ".\n");
    return rest;
}

int main(void) {
    char line[100];
    int cents;
    puts("*** Corner Shop Till ***");
    printf("How much do I owe you (1-499)? ");
    for (;;) {
        if (!fgets(line, sizeof line, stdin))
            return 1;
        if (sscanf(line, "%d", &cents) == 1 && cents > 0 && cents < 500)
            break;
        printf("I can't pay that. Once more? ");
    }
    printf("For %d cents you get ", cents);
    cents = pay(cents, 25, "quarter", "quarters");
    cents = pay(cents, 10, "dime", "dimes");
    cents = pay(cents, 5, "nickel", "nickels");
    pay(cents, 1, "penny", "pennies");
    return 0;
}
