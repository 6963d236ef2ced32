#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <vector>
int main(int, char** v) {
    int n = atoi(v[1]);
    std::vector<int> total(n + 1);
    for (int i = 0; i < n; i++) total[i + 1] = total[i] + (i * i * 13 + i * 29) % 97 + 1;
    std::vector<std::vector<int>> d(n + 1, std::vector<int>(n + 1));
    for (int i = n - 2; i >= 0; i--)
        for (int j = i + 2; j <= n; j++) {
            int best = INT_MIN;
            for (int cut = i + 1; cut < j; cut++) {
                int a = total[cut] - total[i], b = total[j] - total[cut];
                best = std::max(best, a <= b ? a - d[cut][j] : b - d[i][cut]);
            }
            d[i][j] = best;
        }
    printf("%d\n", d[0][n]);
}
