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
    cout << "Title....: Russian Magic Square\nAuthor...: Hedda Lundqvist\nLab......: Friday 10\nDate.....: 4 Sep 2026\nSystem...: Qt Creator\n";
    for (int top = 99; top > 0; top -= 10) {
        cout << string(51, '-') << "\n|";
        for (int n = top; n > top - 10; n--) cout << setw(3) << n << " |";
        cout << "\n|";
        for (int n = top; n > top - 10; n--) cout << setw(3) << (n % 9 ? LETTERS[rand() % 52] : magic) << " |";
        cout << "\n";
    }
    cout << string(51, '-') << "\nChoose a two-digit number and subtract both digits.\nRemember the letter under the result and press Return.\n";
    cin.get();
    cout << "You selected the character: " << magic << endl;
}
