#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>
int main(int, char** v) {
    int A = atoi(v[1]), B = atoi(v[2]), top = std::max(A, B);
    const int take[5][2] = {{1, 0}, {4, 0}, {0, 1}, {0, 4}, {3, 3}};
    std::vector<std::vector<char>> left(A + 1, std::vector<char>(top + 1)), right = left;
    for (int a = 0; a <= A; a++)
        for (int b = 0; b <= top; b++) {
            bool l = false, r = a > b && !left[a - 1][b + 1];
            for (auto [x, y] : take) l = l || (x <= a && y <= b && !right[a - x][b - y]);
            for (int k : {2, 5}) r = r || (a >= k && !left[a - k][b]) || (b >= k && !left[a][b - k]);
            left[a][b] = l, right[a][b] = r;
        }
    printf("%c\n", "PRLN"[2 * left[A][B] + right[A][B]]);
}
