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
    cout << "PROGRAM  Mind Reader\nAUTHOR   Mira Halevy\nLAB      Tue 5pm\nDATE     9/1/26\nSYSTEM   Code::Blocks\n\n";
    int count = 0;
    for (int n = 100; n >= 0; n--) {
        cout << n << "->" << (n % 9 == 0 ? magic : LETTERS[rand() % 52]) << " ";
        if (++count % 10 == 0) cout << endl;
    }
    cout << "\n\nChoose a two-digit number, subtract both digits, remember the letter, press Return.";
    cin.get();
    cout << "It was " << magic << " all along." << endl;
}
