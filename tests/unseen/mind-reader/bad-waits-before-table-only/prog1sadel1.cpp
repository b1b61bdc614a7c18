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
    cout << "Assignment: Russian Magic Square\nName: Suri Adelman\nLab: Thursday 11\nDate: Sep 3 2026\nSystem: Linux\n\n";
    cout << "Choose a two-digit number, subtract both digits, and find the result in the table.\nPress Return to continue.";
    cin.get();
    for (int row = 9; row >= 0; row--) {
        for (int col = 9; col >= 0; col--) {
            int n = row * 10 + col;
            char ch = LETTERS[rand() % 52];
            if (n % 9 == 0) ch = magic;
            cout << setw(3) << n << ":" << ch;
        }
        cout << endl;
    }
    cout << "The letter next to your number is " << magic << endl;
}
