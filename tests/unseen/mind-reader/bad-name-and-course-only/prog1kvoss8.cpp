#include <iostream>
#include <iomanip>
#include <string>
#include <cstdlib>
#include <ctime>
using namespace std;

const string LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

int main() {
    srand(time(0));
    char magic = LETTERS[rand() % 26];
    cout << "Kit Vossberg\nCS 102\n\n";
    for (int row = 9; row >= 0; row--) {
        for (int col = 9; col >= 0; col--) {
            int n = row * 10 + col;
            char ch = LETTERS[rand() % 26];
            if (n % 9 == 0) ch = magic;
            cout << setw(3) << n << ":" << ch;
        }
        cout << endl;
    }
    cout << "This program has a system: choose a two-digit number, such as a birth date,\nsubtract both digits, remember the letter and press Return.\n";
    cin.get();
    cout << "Got it: [" << magic << "]\n";
}
