#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <unordered_map>
using u64 = unsigned long long;
const int NEED = 4;
int W, H;
u64 bottom, board;
std::unordered_map<u64, signed char> memo;
bool line(u64 b) {
    for (int d : {1, H, H + 1, H + 2}) {
        u64 m = b;
        for (int k = 1; k < NEED; k++) m &= b >> k * d;
        if (m) return true;
    }
    return false;
}
int value(u64 mine, u64 used) {
    u64 open = (used + bottom) & board;
    if (!open) return 0;
    for (u64 m = open; m; m &= m - 1)
        if (line(mine | (m & -m))) return 1;
    auto it = memo.find(mine + used);
    if (it != memo.end()) return it->second;
    int best = -1;
    for (u64 m = open; m && best < 1; m &= m - 1) best = std::max(best, -value(mine ^ used, used | (m & -m)));
    return memo[mine + used] = best;
}
int main(int, char** v) {
    W = atoi(v[1]), H = atoi(v[2]);
    for (int x = 0; x < W; x++) bottom |= 1ull << x * (H + 1);
    board = bottom * ((1ull << H) - 1);
    printf("%c\n", "PDN"[value(0, 1ull << atoi(v[3]) * (H + 1)) + 1]);
}
