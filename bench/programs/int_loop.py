"""Arithmetic on small integers."""


def int_loop(n: int) -> int:
    i = 0
    total = 0
    while i < n:
        total = (total + i * 3) % 1000003
        i = i + 1
    return total


for _ in range(7):
    print(int_loop(5_000_000))
