// Fault: it never calls srand, so the secret is the same in every run.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int secret = rand() % 50 + 1, guess;
    for (int tries = 1;; tries++) {
        printf("Guess: ");
        if (scanf("%d", &guess) != 1)
            return 1;
        if (guess == secret) {
            printf("You got it in %d.\n", tries);
            return 0;
        }
        puts(guess < secret ? "Too low" : "Too high");
    }
}
