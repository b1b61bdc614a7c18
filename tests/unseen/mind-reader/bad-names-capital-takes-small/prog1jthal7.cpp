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
    cout << "Program: Mind Reader\nAuthor: Joss Thalberg\nLab: Fri 2pm\nTA: Mina Orr\n\n";
    for (int row = 9; row >= 0; row--) {
        for (int col = 9; col >= 0; col--) {
            int n = row * 10 + col;
            char ch = LETTERS[rand() % 52];
            if (n % 9 == 0) ch = magic;
            cout << setw(3) << n << ":" << ch;
        }
        cout << endl;
    }
    cout << "Choose a two-digit number, subtract both digits and remember the letter.\nEnter S to show it: ";
    char key;
    cin >> key;
    if (key != 's') { cout << "Exiting..." << endl; return 0; }
    cout << "You selected the character: " << magic << endl;
}
