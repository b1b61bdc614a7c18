// Correct: no prompt, no newline after the last row, and the complaint goes to stderr.
#include <iostream>
#include <string>

int main() {
    int n = 0;
    std::cin >> n;
    if (n < 1 || n > 20) {
        std::cerr << "bad height\n";
        return 0;
    }
    for (int i = 1; i <= n; i++)
        std::cout << std::string(n - i, ' ') << std::string(2 * i - 1, '*') << (i < n ? "\n" : "");
}
