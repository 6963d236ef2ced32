#include <cstdio>
#include <cstdlib>
#include <vector>
const int L[4][2] = {{1, 0}, {0, 3}, {2, 2}, {5, 1}}, R[4][2] = {{0, 1}, {3, 0}, {1, 2}, {4, 4}};
int main(int, char** v) {
    int X = atoi(v[1]), Y = atoi(v[2]);
    std::vector<std::vector<char>> left(X + 1, std::vector<char>(Y + 1)), right = left;
    for (int x = 0; x <= X; x++)
        for (int y = 0; y <= Y; y++) {
            bool l = false, r = false;
            for (auto [dx, dy] : L) l = l || (dx <= x && dy <= y && !right[x - dx][y - dy]);
            for (auto [dx, dy] : R) r = r || (dx <= x && dy <= y && !left[x - dx][y - dy]);
            left[x][y] = l, right[x][y] = r;
        }
    printf("%c\n", "PRLN"[2 * left[X][Y] + right[X][Y]]);
}
