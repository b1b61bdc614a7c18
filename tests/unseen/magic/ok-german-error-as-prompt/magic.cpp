#include <iostream>
#include <iomanip>
#include <cstdlib>
using namespace std;

struct Quadrat { int n; int feld[30][30]; };

// Liest eine ungerade Zahl oder 0.
int einlesen() {
    int n;
    cout << "Größe eingeben (0 = Ende): ";
    cin >> n;
    while (n != 0 && n % 2 == 0) {
        cout << "Fehler, gerade Zahl! Bitte noch einmal: ";
        cin >> n;
    }
    return n;
}

// Füllt das Quadrat.
void fuellen(Quadrat &q) {
    int z = 0, s = q.n / 2;
    for (int k = 1; k <= q.n * q.n; k++) {
        q.feld[z][s] = k;
        if (k % q.n == 0) z++;
        else { if (--z < 0) z = q.n - 1; if (++s == q.n) s = 0; }
    }
}

// Gibt es aus.
void ausgeben(const Quadrat &q) {
    for (int z = 0; z < q.n; z++) {
        for (int s = 0; s < q.n; s++) cout << " " << setfill('.') << left << setw(4) << q.feld[z][s];
        cout << endl;
    }
}

int main() {
    Quadrat q;
    while ((q.n = einlesen()) != 0) { fuellen(q); ausgeben(q); }
    cout << "Tschüss!" << endl;
}
