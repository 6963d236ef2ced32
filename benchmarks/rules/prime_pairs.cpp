#include <cstdio>
#include <cstdlib>
#include <unordered_map>
int n;
bool prime[64];
std::unordered_map<unsigned, int> memo;
int g(unsigned board) {
    auto it = memo.find(board);
    if (it != memo.end()) return it->second;
    unsigned long long seen = 0;
    for (int a = 1; a <= n; a++)
        if (board >> a & 1)
            for (int b = a + 1; b <= n; b++)
                if (board >> b & 1 && prime[a + b]) seen |= 1ull << g(board ^ 1u << a ^ 1u << b);
    return memo[board] = __builtin_ctzll(~seen);
}
int main(int, char** v) {
    n = atoi(v[1]);
    for (int p = 2; p < 64; p++) {
        prime[p] = true;
        for (int d = 2; d < p; d++) prime[p] &= p % d != 0;
    }
    printf("%d\n", g((2u << n) - 2));
}
