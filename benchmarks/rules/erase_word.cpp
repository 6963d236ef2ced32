#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>
int main(int, char** v) {
    int n = atoi(v[1]), stamp = 0;
    std::string text;
    for (int i = 0; i < n; i++) text += "abc"[(i * i * 7 + i * 5) % 10007 % 3];
    std::vector<std::pair<int, int>> spans;
    std::vector<size_t> first(n + 1);
    for (int i = 0; i < n; i++) {
        first[i] = spans.size();
        for (std::string word : {"ab", "ca", "bb", "abc", "cba", "acca", "bcab"})
            if (!text.compare(i, word.size(), word)) spans.push_back({i, i + word.size()});
    }
    std::vector<std::vector<short>> g(n + 1, std::vector<short>(n + 1));
    std::vector<int> seen(1 << 15);
    for (int i = n - 1; i >= 0; i--)
        for (int j = i + 1; j <= n; j++) {
            stamp++;
            for (size_t s = first[i]; s < spans.size() && spans[s].first < j; s++)
                if (auto [a, b] = spans[s]; b <= j) seen[g[i][a] ^ g[b][j]] = stamp;
            while (seen[g[i][j]] == stamp) g[i][j]++;
        }
    printf("%d\n", g[0][n]);
}
