#include <clocale>
#include <iostream>
#include <iomanip>
#include <cstdlib>
using namespace std;

// Empties the board, then walks it; 0 marks a free cell.
void makeSquare(int sq[31][31], int size) {
  for (int i = 0; i < size; i++)
    for (int j = 0; j < size; j++) sq[i][j] = 0;
  int row = 0, col = size / 2;
  for (int num = 1; num <= size * size; num++) {
    sq[row][col] = num;
    int up = row == 0 ? size - 1 : row - 1;
    int over = col == size - 1 ? 0 : col + 1;
    if (sq[up][over] != 0) row = (row + 1) % size;
    else { row = up; col = over; }
  }
}

void vyvod(int sq[31][31], int size) {
  for (int i = 0; i < size; i++) {
    for (int j = 0; j < size; j++) cout << setw(5) << sq[i][j];
    cout << endl;
  }
}

int main() {
  setlocale(LC_ALL, "Russian");
  int sq[31][31], size;
  while (true) {
    cout << "Введите n (от 3 до 29): ";
    cin >> size;
    if (size == 0) break;
    if (size < 3 || size % 2 == 0) { cout << "Ошибка! Нужно нечётное число от 3." << endl; continue; }
    makeSquare(sq, size);
    vyvod(sq, size);
  }
}
