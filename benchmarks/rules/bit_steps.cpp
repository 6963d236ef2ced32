#include <cstdio>
#include <cstdlib>
#include <vector>
int main(int, char** v) {
    int N = atoi(v[1]);
    std::vector<char> win(N + 1);
    win[0] = 1;
    for (int n = 1; n <= N; n++) win[n] = !win[n - 1] || !win[n - __builtin_popcount(n)] || !win[n / 2] || !win[n / 3];
    printf("%c\n", "PN"[win[N]]);
}
