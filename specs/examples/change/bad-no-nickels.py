# Fault: it pays with pennies where a nickel would do.

COINS = {"Quarters": 25, "Dimes": 10, "Pennies": 1}


def read_amount() -> int:
    """Ask until the answer is a number from 1 to 499."""
    while True:
        try:
            cents = int(input("Amount in cents: "))
        except ValueError:
            print("That is not a whole number.")
            continue
        if 1 <= cents <= 499:
            return cents
        print("The amount must be from 1 to 499.")


def main() -> None:
    """Show how many of each coin it takes."""
    cents = read_amount()
    for name, worth in COINS.items():
        count, cents = divmod(cents, worth)
        print(f"{name}: {count}")


if __name__ == "__main__":
    main()
