#include <bitset>
#include <cstdio>
#include <cstdlib>
#include <unordered_map>
using Set = std::bitset<256>;
int top;
std::unordered_map<Set, bool> memo;
bool wins(const Set& gaps) {
    if (gaps.none()) return true;
    auto it = memo.find(gaps);
    if (it != memo.end()) return it->second;
    bool w = false;
    for (int x = gaps._Find_first(); x < top && !w; x = gaps._Find_next(x)) {
        Set sums = ~gaps;
        for (int step = x; step < top; step *= 2) sums |= sums << step;
        w = !wins(~sums);
    }
    return memo[gaps] = w;
}
int main(int, char** v) {
    int a = atoi(v[1]), b = atoi(v[2]);
    top = (a - 1) * (b - 1);
    Set gaps;
    for (int n = 1; n < top; n++) gaps[n] = (n < a || gaps[n - a]) && (n < b || gaps[n - b]);
    printf("%c\n", "PN"[wins(gaps)]);
}
