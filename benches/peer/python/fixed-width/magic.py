def build(n):
    square = [[0] * n for _ in range(n)]
    row, column = 0, n // 2
    for value in range(1, n * n + 1):
        square[row][column] = value
        if square[(row - 1) % n][(column + 1) % n]:
            row += 1
        else:
            row, column = (row - 1) % n, (column + 1) % n
    return square


def show(square):
    for row in square:
        for value in row:
            print(f"{value:4}", end="")
        print()


while True:
    size = int(input("Size of the square (0 to quit): "))
    if size == 0:
        break
    if size % 2 == 0:
        print("Sorry, the size must be odd.")
    else:
        show(build(size))
