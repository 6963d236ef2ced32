#include <cstdio>
#include <cstdlib>
#include <vector>
int main(int, char** v) {
    int A = atoi(v[1]), B = atoi(v[2]), C = atoi(v[3]), S = A + B + C + 1;
    std::vector<int> id(S * S * S, -1), states, open, head, from, next, queue;
    auto number = [&](int a, int b, int c) {
        int p = (a * S + b) * S + c;
        if (id[p] < 0) id[p] = states.size(), states.push_back(p), open.push_back(0), head.push_back(-1);
        return id[p];
    };
    number(A, B, C);
    for (int p = 0; p < (int)states.size(); p++) {
        int mine = states[p] / S / S, yours = states[p] / S % S, pot = states[p] % S;
        auto edge = [&](int a, int b, int c) {
            int q = number(a, b, c);
            next.push_back(head[q]), head[q] = from.size(), from.push_back(p), open[p]++;
        };
        if (mine < 2) {
            queue.push_back(p);
            continue;
        }
        for (int k : {2, 5})
            if (k <= mine) edge(yours, mine - k, pot + k);
        if (pot >= 3) edge(yours, mine + 3, pot - 3), edge(yours, mine, pot - pot / 3);
    }
    std::vector<char> result(states.size(), 'D');
    for (int p : queue) result[p] = 'P';
    for (size_t at = 0; at < queue.size(); at++)
        for (int q = queue[at], e = head[q]; e >= 0; e = next[e]) {
            int p = from[e];
            if (result[p] != 'D') continue;
            if (result[q] == 'P') result[p] = 'N', queue.push_back(p);
            else if (!--open[p]) result[p] = 'P', queue.push_back(p);
        }
    printf("%c\n", result[0]);
}
