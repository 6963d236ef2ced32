#include <cstdio>
#include <cstdlib>
#include <string>
#include <unordered_map>
const char* rules[3][3] = {{"c", nullptr, nullptr}, {"ab", "a", nullptr}, {"b", "bc", nullptr}};
std::unordered_map<std::string, int> memo;
int g(const std::string& w) {
    auto it = memo.find(w);
    if (it != memo.end()) return it->second;
    unsigned long long seen = 0;
    for (size_t i = 0; i + 1 < w.size(); i++)
        if (const char* to = rules[w[i] - 'a'][w[i + 1] - 'a']) seen |= 1ull << g(std::string(w).replace(i, 2, to));
    return memo[w] = __builtin_ctzll(~seen);
}
int main(int, char** v) {
    std::string w;
    for (int i = 0; i < atoi(v[1]); i++) w += "cbabc"[i % 5];
    printf("%d\n", g(w));
}
