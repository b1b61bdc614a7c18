import math
import sys


def build(n):
    square = [[0] * n for _ in range(n)]
    for row in range(n):
        for column in range(n):
            square[row][column] = n * ((row + column + 1 + n // 2) % n) + (row + 2 * column + 1) % n + 1
    return square


def show(square):
    width = int(math.log10(len(square) ** 2)) + 1
    for row in square:
        print(" ".join(str(value).rjust(width) for value in row))


def main():
    while True:
        print("Enter an odd number, or 0 to stop.")
        n = int(input())
        if n == 0:
            sys.exit()
        if n % 2 == 1:
            show(build(n))
        else:
            print("That number is even. Try again.")


if __name__ == "__main__":
    main()
