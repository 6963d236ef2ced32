#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <unordered_map>
using u64 = unsigned long long;
u64 around[54];
std::unordered_map<u64, int> memo;
int g(u64 safe) {
    auto it = memo.find(safe);
    if (it != memo.end()) return it->second;
    u64 seen = 0;
    for (u64 m = safe; m; m &= m - 1) seen |= 1ull << g(safe & ~around[__builtin_ctzll(m)]);
    return memo[safe] = __builtin_ctzll(~seen);
}
int main(int, char** v) {
    u64 safe = 0;
    for (int r = 0; r < atoi(v[1]); r++)
        for (int c = 0; c < atoi(v[2]); c++) {
            safe |= 1ull << (r * 9 + c);
            for (int y = std::max(r - 1, 0); y < std::min(r + 2, 6); y++)
                for (int x = std::max(c - 1, 0); x < std::min(c + 2, 9); x++) around[r * 9 + c] |= 1ull << (y * 9 + x);
        }
    printf("%d\n", g(safe));
}
