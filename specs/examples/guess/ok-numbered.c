// Correct: it seeds from the clock, numbers its prompts, says where to go and repeats the secret.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(void) {
    srand(time(NULL));
    int secret = rand() % 50 + 1, guess, tries = 0;
    puts("I have a number from 1 to 50. I will tell you to go higher or lower.");
    do {
        printf("Try #%d> ", ++tries);
        if (scanf("%d", &guess) != 1)
            return 1;
        if (guess != secret)
            puts(guess < secret ? "HIGHER!" : "LOWER!");
    } while (guess != secret);
    printf("Yes, %d it is. You needed %d tries.\n", secret, tries);
    return 0;
}
