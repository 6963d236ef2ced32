#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <vector>
const int FINGERS = 17;
using Hands = std::vector<int>;
std::vector<Hands> all;
std::map<Hands, int> number;
void list(Hands h, size_t size) {
    if (h.size() == size) return number[h] = all.size(), all.push_back(h);
    int low = h.empty() ? 0 : h.back();
    for (h.push_back(low); h.back() < FINGERS; h.back()++) list(h, size);
}
int id(Hands h) { return std::sort(h.begin(), h.end()), number[h]; }
int main(int, char** v) {
    int hands = atoi(v[1]);
    list({}, hands);
    int M = all.size();
    std::vector<std::vector<int>> live(M), halved(M), hit(M * FINGERS);
    for (int s = 0; s < M; s++)
        for (int i = 0; i < hands; i++) {
            int b = all[s][i];
            if (!b || (i && b == all[s][i - 1])) continue;
            live[s].push_back(b);
            Hands h = all[s];
            for (int a = 1; a < FINGERS; a++) h[i] = (a + b) % FINGERS, hit[s * FINGERS + a].push_back(id(h));
            if (!all[s][0] && b % 2 == 0) h[0] = h[i] = b / 2, halved[s].push_back(id(h));
        }
    auto moves = [&](int p, auto to) {
        int mine = p / M, theirs = p % M;
        for (int a : live[mine])
            for (int t : hit[theirs * FINGERS + a]) to(t * M + mine);
        for (int m : halved[mine]) to(theirs * M + m);
    };
    int P = M * M;
    std::vector<int> first(P + 2), queue;
    std::vector<char> open(P), result(P, 'D');
    for (int p = 0; p < P; p++) moves(p, [&](int q) { first[q + 2]++, open[p]++; });
    for (int p = 2; p < P + 2; p++) first[p] += first[p - 1];
    std::vector<int> from(first.back());
    for (int p = 0; p < P; p++) {
        moves(p, [&](int q) { from[first[q + 1]++] = p; });
        if (!open[p]) result[p] = 'P', queue.push_back(p);
    }
    for (size_t at = 0; at < queue.size(); at++)
        for (int q = queue[at], e = first[q]; e < first[q + 1]; e++) {
            int p = from[e];
            if (result[p] != 'D') continue;
            if (result[q] == 'P') result[p] = 'N', queue.push_back(p);
            else if (!--open[p]) result[p] = 'P', queue.push_back(p);
        }
    printf("%c\n", result[id(Hands(hands, 1)) * (M + 1)]);
}
