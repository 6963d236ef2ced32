#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>
const int N = 2000;
std::vector<int> near[N], queue;
char result[N * N * 2];
short open[N * N * 2];
int id(int mouse, int cat, int turn) { return (mouse * N + cat) * 2 + turn; }
void settle(int p, char r) { result[p] = r, queue.push_back(p); }
int main(int, char** a) {
    for (int v = 0; v < N; v++)
        for (int w : {(v + 1) % N, (v * v * 3 + 7) % N})
            if (v != w && !std::count(near[v].begin(), near[v].end(), w)) near[v].push_back(w), near[w].push_back(v);
    for (int m = 1; m < N; m++)
        for (int c = 1; c < N; c++)
            for (int turn = 0; turn < 2 && m != c; turn++) {
                int p = id(m, c, turn), goal = turn ? m : 0, barred = turn ? 0 : c;
                bool win = false;
                for (int to : near[turn ? c : m]) win |= to == goal, open[p] += to != barred;
                if (win) settle(p, 'N');
                else if (!open[p]) settle(p, 'P');
            }
    for (size_t at = 0; at < queue.size(); at++) {
        int q = queue[at], turn = q & 1, m = q / 2 / N, c = q / 2 % N;
        for (int from : near[turn ? m : c]) {
            if (!from || from == (turn ? c : m)) continue;
            int p = turn ? id(from, c, 0) : id(m, from, 1);
            if (result[p]) continue;
            if (result[q] == 'P') settle(p, 'N');
            else if (!--open[p]) settle(p, 'P');
        }
    }
    char r = result[id(atoi(a[1]), atoi(a[2]), 0)];
    printf("%c\n", r ? r : 'D');
}
