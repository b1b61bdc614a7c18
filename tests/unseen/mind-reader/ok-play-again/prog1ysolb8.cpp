#include <iostream>
#include <iomanip>
#include <string>
#include <cstdlib>
#include <ctime>
using namespace std;

const string LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

void play() {
    char magic = LETTERS[rand() % 52];
    for (int row = 9; row >= 0; row--) {
        for (int col = 9; col >= 0; col--) {
            int n = row * 10 + col;
            char ch = LETTERS[rand() % 52];
            if (n % 9 == 0) ch = magic;
            cout << setw(3) << n << ": " << ch << " ";
        }
        cout << endl;
    }
    cout << "Choose a two-digit number, subtract both digits, and remember the letter.\nPress <Enter> when ready.";
    cin.ignore(1000, '\n');
    cout << "You were thinking of " << magic << "." << endl;
}

int main() {
    srand(time(0));
    cout << "Student: Yara Solberg | Project: Mind Reader | Lab section: 04\nDate: 09/02/2026 | OS: macOS\n\n";
    string again;
    do {
        play();
        cout << "Play again? Type Y or N: ";
        getline(cin, again);
    } while (again == "y" || again == "Y");
}
