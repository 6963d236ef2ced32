#include <cstdio>
#include <cstdlib>
#include <unordered_map>
using u64 = unsigned long long;
u64 third[64][64];
std::unordered_map<u64, int> memo;
int g(u64 picked, u64 legal) {
    if (!legal) return 0;
    auto it = memo.find(picked);
    if (it != memo.end()) return it->second;
    u64 seen = 0;
    for (u64 m = legal; m; m &= m - 1) {
        int x = __builtin_ctzll(m);
        u64 rest = legal ^ 1ull << x;
        for (u64 p = picked; p; p &= p - 1) rest &= ~third[x][__builtin_ctzll(p)];
        seen |= 1ull << g(picked | 1ull << x, rest);
    }
    return memo[picked] = __builtin_ctzll(~seen);
}
int main(int, char** v) {
    int n = atoi(v[1]);
    for (int a = 0; a < n; a++)
        for (int b = 0; b < n; b++)
            for (int c = 0; c < n; c++)
                if (a + b == 2 * c || 2 * a - b == c || 2 * b - a == c) third[a][b] |= 1ull << c;
    printf("%d\n", g(0, (1ull << n) - 1));
}
