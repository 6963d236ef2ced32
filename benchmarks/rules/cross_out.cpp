#include <cstdio>
#include <cstdlib>
#include <vector>
int main(int, char** v) {
    int H = atoi(v[1]), W = atoi(v[2]), stamp = 0;
    std::vector<std::vector<int>> g(H + 1, std::vector<int>(W + 1));
    std::vector<int> seen(2 * H * W + 2);
    for (int h = 1; h <= H; h++)
        for (int w = 1; w <= W; w++) {
            stamp++;
            for (int r = 0; r < h; r++)
                for (int c = 0; c < w; c++) {
                    int down = h - r - 1, across = w - c - 1;
                    seen[g[r][c] ^ g[r][across] ^ g[down][c] ^ g[down][across]] = stamp;
                }
            while (seen[g[h][w]] == stamp) g[h][w]++;
        }
    printf("%d\n", g[H][W]);
}
