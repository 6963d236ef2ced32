#include <cstdio>
#include <cstdlib>
const int N = 1900;
bool wall[N][N];
short g[N][N];
int seen[2 * N];
int main(int, char** v) {
    int R = atoi(v[1]), C = atoi(v[2]), stamp = 0;
    for (int r = N - 1; r >= R; r--)
        for (int c = N - 1; c >= C; c--) {
            wall[r][c] = (r * r * 5 + c * c * 3 + r * c + 7 * c + 11) % 1013 < 40;
            stamp++;
            for (int x = c + 1; x < N && !wall[r][x]; x++) seen[g[r][x]] = stamp;
            for (int y = r + 1; y < N && !wall[y][c]; y++) seen[g[y][c]] = stamp;
            while (seen[g[r][c]] == stamp) g[r][c]++;
        }
    printf("%d\n", g[R][C]);
}
