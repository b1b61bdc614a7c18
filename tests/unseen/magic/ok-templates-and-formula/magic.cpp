#include <array>
#include <iostream>
#include <string>
#include <vector>
using Row = std::array<int, 30>;

namespace lo_shu {
template <typename T>
auto make(T n) -> std::vector<Row> {
    std::vector<Row> g(n);
    for (T i = 0; i < n; ++i)
        for (T j = 0; j < n; ++j)
            g.at(i).at(j) = n * ((i + j + 1 + n / 2) % n) + (i + 2 * j + 1) % n + 1;
    return g;
}
template <class G>
auto draw(const G& g) noexcept -> void {
    for (const auto& row : g) {
        std::cout << "{";
        for (size_t j = 0; j < g.size(); ++j) {
            auto s = std::to_string(row[j]);
            std::cout << (j ? "," : "") << std::string(4 - s.size(), ' ') << s;
        }
        std::cout << " },\n";
    }
}
}

auto main() -> int {
    for (int n; std::cout << "n> ", std::cin >> n && n;)
        if (n % 2) lo_shu::draw(lo_shu::make<int>(n));
        else std::cout << "odd!\n";
}
