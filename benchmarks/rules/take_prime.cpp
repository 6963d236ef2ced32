// Prints the Grundy value of one heap: take_prime N
#include <cstdio>
#include <cstdlib>
#include <vector>
int main(int, char** argv) {
    int last = atoi(argv[1]);
    std::vector<int> primes, value(last + 1), seen(1 << 16, -1);
    std::vector<char> composite(last + 1);
    for (long p = 2; p <= last; p++) {
        if (composite[p]) continue;
        primes.push_back(p);
        for (long multiple = p * p; multiple <= last; multiple += p) composite[multiple] = true;
    }
    for (int n = 0; n <= last; n++) {
        for (int prime : primes) {
            if (prime > n) break;
            seen[value[n - prime]] = n;
        }
        while (seen[value[n]] == n) value[n]++;
    }
    printf("%d\n", value[last]);
}
