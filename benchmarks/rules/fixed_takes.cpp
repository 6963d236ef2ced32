// Prints the Grundy value of one heap: fixed_takes N
#include <cstdio>
#include <cstdlib>
#include <vector>
int main(int, char** argv) {
    int last = atoi(argv[1]);
    std::vector<unsigned char> value(last + 1);
    for (int n = 0; n <= last; n++) {
        unsigned seen = 0;
        for (int take : {2, 5, 7, 11, 18})
            if (take <= n) seen |= 1U << value[n - take];
        value[n] = __builtin_ctz(~seen);
    }
    printf("%d\n", value[last]);
}
