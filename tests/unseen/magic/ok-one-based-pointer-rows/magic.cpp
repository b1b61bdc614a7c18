#include <iostream>
#include <iomanip>
#include <string>
using namespace std;

int *rows[31];

// Fills rows 1..n by the up-and-right rule.
bool Generate(const int &n)
{
    for (int i = 1; i <= n; i++) rows[i] = new int[n + 1]();
    int r = 1, c = (n + 1) / 2;
    for (int k = 1; k <= n * n; k++) {
        rows[r][c] = k;
        int nr = r == 1 ? n : r - 1, nc = c == n ? 1 : c + 1;
        if (rows[nr][nc]) r++;
        else { r = nr; c = nc; }
    }
    return true;
}

// Prints each row and frees it.
void Display(const int &n)
{
    for (int i = 1; i <= n; i++) {
        string end = "th";
        if (i / 10 != 1 && i % 10 == 1) end = "st";
        if (i / 10 != 1 && i % 10 == 2) end = "nd";
        if (i / 10 != 1 && i % 10 == 3) end = "rd";
        cout << setw(2) << i << end << " row";
        for (int j = 1; j <= n; j++) cout << '\t' << rows[i][j];
        cout << '\n';
        delete[] rows[i];
    }
}

// One round; false means stop.
bool Round()
{
    int n = 0;
    cout << "How many rows? ";
    cin >> n;
    if (n == 0) return false;
    if (n % 2 == 1 && Generate(n)) Display(n);
    else clog << "Siamese method needs a centre column" << endl;
    return true;
}

// Plays rounds.
int main() { while (Round()); }
