// Prints the Grundy value of a square: knight X Y
#include <cstdio>
#include <cstdlib>
#include <vector>
int main(int, char** argv) {
    int rows = atoi(argv[1]) + 1, columns = atoi(argv[2]) + 1;
    std::vector<unsigned char> value(long(rows) * columns);
    for (int x = 0; x < rows; x++)
        for (int y = 0; y < columns; y++) {
            long here = long(x) * columns + y;
            unsigned long seen = 0;
            for (int dx : {2, 1})
                for (int dy = 3 - dx, times = 1; times * dx <= x && times * dy <= y; times *= 2)
                    seen |= 1UL << value[here - long(times) * (dx * columns + dy)];
            if (x > 0) seen |= 1UL << value[here - columns];
            if (y > 0) seen |= 1UL << value[here - 1];
            value[here] = __builtin_ctzl(~seen);
        }
    printf("%d\n", value.back());
}
