#include <array>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>
const int K = 20;
int main(int, char** v) {
    int N = atoi(v[1]);
    std::vector<int> takes[K + 1];
    for (int last = 1; last <= K; last++)
        for (int t = 1; t <= K; t++)
            if (std::gcd(t, last) == 1) takes[last].push_back(t);
    std::vector<std::array<unsigned char, K + 1>> g(N + 1);
    for (int n = 1; n <= N; n++)
        for (int last = 1; last <= K; last++) {
            unsigned seen = 0;
            for (int t : takes[last])
                if (t <= n) seen |= 1u << g[n - t][t];
            g[n][last] = __builtin_ctz(~seen);
        }
    printf("%d\n", g[N][1]);
}
