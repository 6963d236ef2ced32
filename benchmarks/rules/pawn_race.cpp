#include <cstdio>
#include <cstdlib>
#include <unordered_map>
using u64 = unsigned long long;
using Key = std::pair<u64, u64>;
const int ROWS = 6;
struct Hash {
    size_t operator()(const Key& k) const noexcept { return k.first * 0x9e3779b97f4a7c15 + k.second; }
};
std::unordered_map<Key, bool, Hash> memo[2];
bool wins(u64 mine, u64 theirs, int forward) {
    const u64 ENDS = 255 | 255ull << 8 * (ROWS - 1);
    u64 from[24], to[24];
    int count = 0;
    for (u64 m = mine; m; m &= m - 1) {
        int at = __builtin_ctzll(m);
        for (int dc = -1; dc <= 1; dc++) {
            if (at % 8 + dc < 0 || at % 8 + dc > 7) continue;
            u64 there = 1ull << (at + 8 * forward + dc);
            if (dc ? !(theirs & there) : (mine | theirs) & there) continue;
            if (there & ENDS) return true;
            from[count] = m & -m, to[count++] = there;
        }
    }
    auto& table = memo[forward > 0];
    auto it = table.find({mine, theirs});
    if (it != table.end()) return it->second;
    bool w = false;
    for (int i = 0; i < count && !w; i++) w = !wins(theirs & ~to[i], mine ^ from[i] ^ to[i], -forward);
    return table[{mine, theirs}] = w;
}
int main(int, char** v) {
    u64 rank = (1 << atoi(v[1])) - 1;
    printf("%c\n", "PN"[wins(rank, rank << 8 * (ROWS - 1), 1)]);
}
