#include <iostream>
#include <iomanip>
#include <string>
#include <cstdlib>
#include <ctime>
using namespace std;

const string LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

int main() {
    srand(time(NULL));
    char magic = LETTERS[rand() % 52];
    cout << "Programa: El adivino\nAutora: Itzel Quintanar\nLaboratorio: jueves 14:00\nFecha: 3 de septiembre de 2026\nSistema: Code::Blocks en Windows 10\n\n";
    for (int row = 9; row >= 0; row--) {
        for (int col = 9; col >= 0; col--) {
            int n = row * 10 + col;
            char ch = LETTERS[rand() % 52];
            if (n % 9 == 0) ch = magic;
            cout << setw(3) << n << ":" << ch;
        }
        cout << endl;
    }
    cout << "\nPiensa un número de dos cifras y réstale sus dos cifras.\nBusca la letra junto al resultado y pulsa Intro...";
    cin.ignore();
    cout << "Voy a leer tu mente y tu letra es: " << magic << "\n¡Gracias y hasta luego!\n";
}
