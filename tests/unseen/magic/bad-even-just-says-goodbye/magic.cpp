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

void printIt(int sq[31][31], int size) {
  for (int i = 0; i < size; i++) {
    for (int j = 0; j < size; j++) cout << setw(4) << sq[i][j];
    cout << endl;
  }
}

int main() {
  int sq[31][31], size;
  cout << "Enter an odd number: ";
  cin >> size;
  while (size % 2 == 1) {
    makeSquare(sq, size);
    printIt(sq, size);
    cout << "Enter an odd number: ";
    cin >> size;
  }
  cout << "Sorry to see you go. No more squares today." << endl;
}
