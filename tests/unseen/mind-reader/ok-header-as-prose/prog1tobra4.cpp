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
    cout << "Welcome to Mind Reader! This program was written by Tamsin Obrador\n"
         << "for the Thursday 2pm lab on September 3rd, 2026, using Qt Creator\n"
         << "on Ubuntu Linux.\n\n";
    for (int row = 9; row >= 0; row--) {
        for (int col = 9; col >= 0; col--) {
            int n = row * 10 + col;
            char ch = LETTERS[rand() % 52];
            if (n % 9 == 0) ch = magic;
            cout << setw(3) << n << "(" << ch << ")";
        }
        cout << endl;
    }
    cout << "\nThink of a two-digit number and subtract each digit from it.\nMemorize the letter there and press Enter.\n";
    string line;
    getline(cin, line);
    cout << "I see a letter... is it " << magic << "? I knew it!\n";
}
