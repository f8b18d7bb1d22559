"""Recursive calls of a small function."""


def calls(n: int) -> int:
    if n < 2:
        return n
    return calls(n - 1) + calls(n - 2)


for _ in range(7):
    print(calls(30))
