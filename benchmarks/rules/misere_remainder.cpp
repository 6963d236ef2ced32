#include <cstdio>
#include <cstdlib>
#include <vector>
int main(int, char** v) {
    int A = atoi(v[1]), B = atoi(v[2]), C = atoi(v[3]), stride[3] = {(B + 1) * (C + 1), C + 1, 1}, p = 0;
    std::vector<char> win((A + 1) * stride[0]);
    for (int a = 0; a <= A; a++)
        for (int b = 0; b <= B; b++)
            for (int c = 0; c <= C; c++, p++) {
                int heaps[3] = {a, b, c};
                bool w = p == 0;
                for (int i = 0; i < 3 && !w; i++) {
                    int h = heaps[i];
                    for (int k = 1; k <= 3 && k <= h; k++) w = w || !win[p - k * stride[i]];
                    for (int other : heaps)
                        if (!w && 0 < other && other < h && h % other) w = !win[p - h % other * stride[i]];
                }
                win[p] = w;
            }
    printf("%c\n", "PN"[win.back()]);
}
