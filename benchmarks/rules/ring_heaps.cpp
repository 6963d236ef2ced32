#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>
int main(int argc, char** v) {
    int n = argc - 1;
    std::vector<int> top(n), h(n), unit(n + 1, 1);
    for (int i = 0; i < n; i++) top[i] = atoi(v[i + 1]), unit[i + 1] = unit[i] * (top[i] + 1);
    std::vector<unsigned char> g(unit[n]);
    for (int p = 1; p < unit[n]; p++) {
        for (int i = 0; ++h[i] > top[i]; i++) h[i] = 0;
        unsigned long long seen = 0;
        for (int i = 0; i < n; i++) {
            int j = i + 1 < n ? i + 1 : 0;
            for (int t = std::min(h[i], 2); t; t--) seen |= 1ull << g[p - t * unit[i]];
            for (int t = std::min(h[i], h[j]); t; t--) seen |= 1ull << g[p - t * (unit[i] + unit[j])];
        }
        g[p] = __builtin_ctzll(~seen);
    }
    printf("%d\n", g.back());
}
