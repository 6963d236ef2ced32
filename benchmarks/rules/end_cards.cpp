#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>
int main(int, char** v) {
    int n = atoi(v[1]);
    std::vector<int> card(n);
    for (int i = 0; i < n; i++) card[i] = (i * i * 7 + i * 3) % 101 % 9 + 1;
    std::vector<std::vector<unsigned char>> g(n + 1, std::vector<unsigned char>(n + 1));
    for (int i = n - 1; i >= 0; i--)
        for (int j = i + 1; j <= n; j++) {
            unsigned seen = 0;
            for (int k = std::min(card[i], j - i); k; k--) seen |= 1u << g[i + k][j];
            for (int k = std::min(card[j - 1], j - i); k; k--) seen |= 1u << g[i][j - k];
            g[i][j] = __builtin_ctz(~seen);
        }
    printf("%d\n", g[0][n]);
}
