#include <cstdio>
#include <cstdlib>
#include <unordered_map>
using u64 = unsigned long long;
unsigned all;
std::unordered_map<u64, bool> memo[2];
bool wins(unsigned t, unsigned f, int side) {
    u64 key = (u64)t << 32 | f;
    auto it = memo[side].find(key);
    if (it != memo[side].end()) return it->second;
    unsigned gap = all & ~(t | f);
    bool w = false;
    if (side == 0) {
        for (unsigned m = t & gap >> 1; m && !w; m &= m - 1) w = !wins(t ^ (m & -m) * 3, f, 1);
        for (unsigned m = t & f >> 1 & gap >> 2; m && !w; m &= m - 1) w = !wins(t ^ (m & -m) * 5, f, 1);
    } else {
        for (unsigned m = gap & f >> 1; m && !w; m &= m - 1) w = !wins(t, f ^ (m & -m) * 3, 0);
        for (unsigned m = gap & t >> 1 & f >> 2; m && !w; m &= m - 1) w = !wins(t, f ^ (m & -m) * 5, 0);
    }
    return memo[side][key] = w;
}
int main(int, char** v) {
    int toads = atoi(v[1]), gaps = atoi(v[2]), frogs = atoi(v[3]);
    all = (1ull << (toads + gaps + frogs)) - 1;
    unsigned t = (1u << toads) - 1, f = ((1u << frogs) - 1) << (toads + gaps);
    printf("%c\n", "PRLN"[2 * wins(t, f, 0) + wins(t, f, 1)]);
}
