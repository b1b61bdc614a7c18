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

// Gives the square a quarter turn.
void turn(int sq[31][31], int size) {
  int t[31][31];
  for (int i = 0; i < size; i++)
    for (int j = 0; j < size; j++) t[j][size - 1 - i] = sq[i][j];
  for (int i = 0; i < size; i++)
    for (int j = 0; j < size; j++) sq[i][j] = t[i][j];
}

// Prints one square.
void draw(int sq[31][31], int size) {
  for (int i = 0; i < size; i++) {
    for (int j = 0; j < size; j++) cout << "[" << setw(3) << sq[i][j] << "]";
    cout << endl;
  }
}

int main() {
  int sq[31][31], size;
  for (;;) {
    cout << "Order: ";
    cin >> size;
    if (!size) return 0;
    if (size % 2 == 0) { cout << "ERROR 2: even order" << endl; continue; }
    makeSquare(sq, size);
    for (int t = 0; t < 4; t++) {
      cout << "Magic Square #" << t + 1 << " (" << 90 * t << " degrees)" << endl;
      draw(sq, size);
      turn(sq, size);
    }
  }
}
