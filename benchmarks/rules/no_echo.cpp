#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <vector>
const int K = 14;
int main(int, char** v) {
    int N = atoi(v[1]);
    std::vector<std::array<char, K + 1>> g(N + 1);
    for (int n = 0; n <= N; n++)
        for (int last = 0; last <= K; last++) {
            unsigned seen = 0;
            for (int k = 1; k <= std::min(n, K); k++)
                if (k != last && k + last != K + 1) seen |= 1u << g[n - k][k];
            g[n][last] = __builtin_ctz(~seen);
        }
    printf("%d\n", g[N][0]);
}
