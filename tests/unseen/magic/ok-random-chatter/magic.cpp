#include <ctime>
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

void output(int sq[31][31], int size) {
  for (int i = 0; i < size; i++) {
    for (int j = 0; j < size; j++) { cout.width(4); cout << sq[i][j]; }
    cout << '\n';
  }
}

int main() {
  const char *ask[] = {"Give me a size: ", "How big, friend? ", "Pick an odd number, 0 to leave: "};
  const char *oops[] = {"Nope, that one is even.", "I only do odd ones!", "Even sizes are beyond my powers."};
  const char *yay[] = {"Ta-da!", "Behold:", "Fresh from the oven:"};
  int sq[31][31], size;
  srand(time(NULL));
  while (true) {
    cout << ask[rand() % 3];
    cin >> size;
    if (size == 0) break;
    if (size % 2 == 0) cout << oops[rand() % 3] << endl;
    else { cout << yay[rand() % 3] << endl; makeSquare(sq, size); output(sq, size); }
  }
  cout << "See you!" << endl;
}
