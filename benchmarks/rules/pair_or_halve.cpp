#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <unordered_map>
std::unordered_map<std::string, int> memo;
int g(std::string s) {
    std::sort(s.begin(), s.end());
    s.erase(0, s.find_first_not_of('\0'));
    auto it = memo.find(s);
    if (it != memo.end()) return it->second;
    unsigned long long seen = 0;
    for (size_t i = 0; i < s.size(); i++) {
        for (size_t j = i + 1; j < s.size(); j++) {
            s[i]--, s[j]--;
            seen |= 1ull << g(s);
            s[i]++, s[j]++;
        }
        if (s[i] % 2 == 0) s[i] /= 2, seen |= 1ull << g(s), s[i] *= 2;
    }
    return memo[s] = __builtin_ctzll(~seen);
}
int main(int, char** v) {
    std::string s;
    for (int i = 0; i < atoi(v[1]); i++) s += char(atoi(v[2]) + i);
    printf("%d\n", g(s));
}
