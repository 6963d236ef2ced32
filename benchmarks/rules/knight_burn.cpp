#include <cstdio>
#include <cstdlib>
#include <unordered_map>
const int jumps[8][2] = {{1, 2}, {2, 1}, {-1, 2}, {-2, 1}, {1, -2}, {2, -1}, {-1, -2}, {-2, -1}};
int R, C;
std::unordered_map<unsigned long long, int> memo;
int g(unsigned long long burnt, int r, int c) {
    auto key = burnt << 6 | (r * C + c);
    auto it = memo.find(key);
    if (it != memo.end()) return it->second;
    unsigned seen = 0;
    for (auto [dr, dc] : jumps) {
        int y = r + dr, x = c + dc;
        if (0 <= y && y < R && 0 <= x && x < C && !(burnt >> (y * C + x) & 1))
            seen |= 1u << g(burnt | 1ull << (r * C + c), y, x);
    }
    return memo[key] = __builtin_ctz(~seen);
}
int main(int, char** v) {
    R = atoi(v[1]), C = atoi(v[2]);
    printf("%d\n", g(0, 0, 0));
}
