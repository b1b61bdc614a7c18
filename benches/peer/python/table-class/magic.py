from typing import List


class Square:
    def __init__(self, n: int) -> None:
        self.cells: List[List[int]] = [[0] * n for _ in range(n)]

    def fill(self) -> None:
        n = len(self.cells)
        row, column = 0, n // 2
        for value in range(1, n * n + 1):
            self.cells[row][column] = value
            if value % n == 0:
                row += 1
            else:
                row, column = (row - 1) % n, (column + 1) % n

    def show(self) -> None:
        print("\n".join("\t".join(map(str, row)) for row in self.cells))


n = int(input("Order? "))
while n != 0:
    if n % 2 == 0:
        print("Error: only odd orders work.")
    else:
        square = Square(n)
        square.fill()
        square.show()
    n = int(input("Order? "))
