#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>
const int N = 2000;
int prefix[N + 1], d[N + 1][N + 2];
int main(int, char** v) {
    int first = N - atoi(v[1]);
    for (int i = 0; i < N; i++) prefix[i + 1] = prefix[i] + (i * i * 37 + i * 101) % 199 - 90;
    for (int i = N - 1; i >= first; i--)
        for (int m = 1; m <= std::max(1, i - first); m++) {
            int best = INT_MIN;
            for (int x = 1; x <= std::min(2 * m, N - i); x++)
                best = std::max(best, prefix[i + x] - prefix[i] - d[i + x][std::max(m, x)]);
            d[i][m] = best;
        }
    printf("%d\n", d[first][1]);
}
