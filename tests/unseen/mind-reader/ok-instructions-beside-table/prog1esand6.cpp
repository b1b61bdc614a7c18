#include <iostream>
#include <iomanip>
#include <string>
#include <cstdlib>
#include <ctime>
using namespace std;

const string LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

int main() {
    srand(time(0));
    char magic = LETTERS[rand() % 52];
    string help[10] = {"HOW TO PLAY", "", "1. Choose a two-digit number", "2. Subtract both digits", "   (41 - 4 - 1 = 36)",
                       "3. Remember the letter", "4. Press Return", "", "", ""};
    cout << "CS 102 Program 1: Mind Reader\nAuthor: Emeric Sandoz\nLab: Tuesday noon\nDate: 1 September 2026\nSystem: Dev-C++\n\n";
    for (int row = 9; row >= 0; row--) {
        for (int col = 9; col >= 0; col--) {
            int n = row * 10 + col;
            char ch = LETTERS[rand() % 52];
            if (n % 9 == 0) ch = magic;
            cout << setw(3) << n << ":" << ch;
        }
        cout << "   | " << help[9 - row] << endl;
    }
    cin.get();
    cout << "Answer = " << magic << endl;
}
