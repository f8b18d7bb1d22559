"""Big integers: digits of e by a spigot, modular powers, fractions and a 64-bit generator."""

import math
from fractions import Fraction


def digits_of_e(count: int) -> str:
    digits: list[int] = []
    scale, offset, divisor, term = 1, 1, 1, 1
    while len(digits) < count:
        low = (scale + offset) // divisor
        if term > 1 and low == (2 * scale + offset) // divisor:
            digits.append(low)
            scale, offset = scale * 10, (offset - low * divisor) * 10
        else:
            offset, divisor, term = (offset + scale) * term, divisor * term, term + 1
    return "".join(map(str, digits))


def scramble(rounds: int) -> int:
    state = 1
    for _ in range(rounds):
        state = (state * 6364136223846793005 + 1442695040888963407) & 0xFFFF_FFFF_FFFF_FFFF
        state ^= state >> 33
    return state


print(digits_of_e(7000)[-20:], scramble(600_000))
print([n for n in range(2**400 + 1, 2**400 + 1200, 2) if pow(2, n - 1, n) == 1][-1] % 10_000)
print(sum(Fraction(1, n) for n in range(1, 6000)).denominator.bit_length(), math.factorial(30_000).bit_length())
