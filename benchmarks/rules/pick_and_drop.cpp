#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <vector>
int main(int, char** v) {
    int n = atoi(v[1]);
    std::vector<int> card(n);
    for (int i = 0; i < n; i++) card[i] = (i * i * 13 + i * 71) % 401 - 250;
    std::vector<std::vector<int>> d(n + 1, std::vector<int>(n + 1));
    for (int lo = n - 1; lo >= 0; lo--)
        for (int hi = lo + 1; hi <= n; hi++) {
            int best = INT_MIN;
            for (int k = lo; k < hi; k++) best = std::max(best, card[k] - std::min(d[lo][k], d[k + 1][hi]));
            d[lo][hi] = best;
        }
    printf("%d\n", d[0][n]);
}
