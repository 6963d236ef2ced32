#include <cstdio>
#include <cstdlib>
#include <vector>
int main(int, char** v) {
    int G = atoi(v[1]), S = atoi(v[2]), C = atoi(v[3]);
    size_t ns = G + S + 1, nc = 2 * G + S + C + 1;
    std::vector<char> table((G + 1) * ns * nc);
    auto win = [&](int g, int s, int c) -> char& { return table[(g * ns + s) * nc + c]; };
    for (int g = 0; g <= G; g++)
        for (int s = 0; s <= S + G - g; s++)
            for (int c = 0; c <= C + 2 * (G - g) + S - s; c++) {
                bool w = !g && !s && !c;
                for (int k : {1, 3, 4}) w = w || (c >= k && !win(g, s, c - k));
                w = w || (s >= 1 && !win(g, s - 1, c + 1)) || (s >= 2 && !win(g, s - 2, c));
                w = w || (g && (!win(g - 1, s + 1, c) || !win(g - 1, s, c + 2)));
                win(g, s, c) = w || (g && s && c && !win(g - 1, s - 1, c - 1));
            }
    printf("%c\n", "PN"[win(G, S, C)]);
}
