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

void view(int sq[31][31], int size) {
  for (int i = 0; i < size; i++) {
    for (int j = 0; j < size; j++) cout << left << setw(4) << sq[i][j];
    cout << endl;
  }
}

int main() {
  int sq[31][31], size = 1;
  for (int tries = 1; size != 0; tries++) {
    cout << "[" << tries << "] ";
    if (tries % 2) cout << "Type an odd size: ";
    else cout << "Another one, and it must not be even: ";
    cin >> size;
    if (size % 2) { makeSquare(sq, size); view(sq, size); }
  }
}
