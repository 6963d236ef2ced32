"""Take a prime number of stones, from a heap of up to LIMIT."""

from collections.abc import Iterator

LIMIT = 120_000

sieve = [False, False] + [True] * (LIMIT - 1)
for p in range(2, LIMIT + 1):
    if sieve[p]:
        for multiple in range(p * p, LIMIT + 1, p):
            sieve[multiple] = False
PRIMES = [p for p in range(LIMIT + 1) if sieve[p]]


def moves(n: int) -> Iterator[int]:
    for prime in PRIMES:
        if prime > n:
            break
        yield n - prime
