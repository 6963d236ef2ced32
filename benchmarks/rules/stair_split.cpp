#include <cstdio>
#include <cstdlib>
#include <vector>
std::vector<signed char> memo;
int g(int n) {
    if (memo[n] >= 0) return memo[n];
    unsigned long long seen = 0;
    for (int k = 2; k * (k + 1) / 2 <= n; k++) {
        int rest = n - k * (k - 1) / 2;
        if (rest % k) continue;
        int x = 0;
        for (int i = 0, first = rest / k; i < k; i++) x ^= g(first + i);
        seen |= 1ull << x;
    }
    return memo[n] = __builtin_ctzll(~seen);
}
int main(int, char** v) {
    int n = atoi(v[1]);
    memo.assign(n + 1, -1);
    printf("%d\n", g(n));
}
