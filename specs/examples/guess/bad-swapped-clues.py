# Fault: each clue points the wrong way.

import random


def main() -> None:
    """Play one game."""
    secret = random.randint(1, 50)
    guesses = 1
    while (guess := int(input("Your guess: "))) != secret:
        print("Too low." if guess > secret else "Too high.")
        guesses += 1
    print(f"Correct! Guesses: {guesses}")


if __name__ == "__main__":
    main()
