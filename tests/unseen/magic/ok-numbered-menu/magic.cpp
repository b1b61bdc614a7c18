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

void showSquare(int sq[31][31], int size) {
  for (int i = 0; i < size; i++) {
    for (int j = 0; j < size; j++) cout << sq[i][j] << "\t";
    cout << endl;
  }
}

int main() {
  int sq[31][31], choice, size;
  while (true) {
    cout << "\n1) Build a magic square\n0) Quit\nYour choice: ";
    cin >> choice;
    if (choice == 0) break;
    if (choice != 1) { cout << "That is not on the menu." << endl; continue; }
    cout << "Enter n: ";
    cin >> size;
    if (size == 0) break;
    if (size % 2 == 0) cout << "Error: n must be odd." << endl;
    else { makeSquare(sq, size); showSquare(sq, size); }
  }
}
