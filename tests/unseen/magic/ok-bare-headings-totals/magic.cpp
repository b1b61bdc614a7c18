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

// Shows the square like a spreadsheet.
void printSquare(int sq[31][31], int size) {
  int down[31] = {0};
  cout << setw(6) << "";
  for (int j = 0; j < size; j++) cout << setw(6) << j;
  cout << endl;
  for (int i = 0; i < size; i++) {
    int across = 0;
    cout << setw(6) << i;
    for (int j = 0; j < size; j++) {
      cout << setw(6) << sq[i][j];
      across += sq[i][j];
      down[j] += sq[i][j];
    }
    cout << setw(6) << across << endl;
  }
  cout << setw(6) << "";
  for (int j = 0; j < size; j++) cout << setw(6) << down[j];
  cout << endl;
}

int main() {
  int sq[31][31], size;
  do {
    cout << "Size, 1 to 29? ";
    cin >> size;
    if (size % 2 == 1) { makeSquare(sq, size); printSquare(sq, size); }
    else if (size != 0) cout << size << " % 2 == 0, try " << size - 1 << endl;
  } while (size != 0);
}
