#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <unordered_map>
using Heaps = std::array<unsigned char, 8>;
int n;
std::unordered_map<unsigned long long, int> memo;
int g(Heaps h) {
    std::sort(h.begin(), h.begin() + n);
    unsigned long long key, seen = 0;
    memcpy(&key, h.data(), 8);
    auto it = memo.find(key);
    if (it != memo.end()) return it->second;
    for (int i = 0; i < n; i++) {
        if (!h[i]) continue;
        Heaps a = h;
        a[i] /= 2;
        seen |= 1ull << g(a);
        for (int j = i + 1; j < n; j++) {
            a = h, a[i]--, a[j]--;
            seen |= 1ull << g(a);
        }
    }
    return memo[key] = __builtin_ctzll(~seen);
}
int main(int, char** v) {
    n = atoi(v[1]);
    Heaps h{};
    for (int i = 0; i < n; i++) h[i] = atoi(v[2]) + i;
    printf("%d\n", g(h));
}
