"""Copies strings into the kernel's memory, and calls it."""

from ._kernel import allocate, memory, release
from ._kernel import distance as kernel

WIDTH = 4  # bytes in a code point, and in a number of the row
MAX_SIZE = 2**31 - 1


def distance(a: str, b: str) -> int:
    """Return the fewest insertions, deletions and replacements of a character that turn a into b."""
    text = (a + b).encode("utf-32-le", "surrogatepass")
    size = len(text) + WIDTH * len(b)
    block = allocate(size) if size <= MAX_SIZE else 0
    if not block:
        raise MemoryError
    try:
        start = block % 2**32  # an i32 has a sign, and an address has none
        row = start + len(text)
        memory[start:row] = text
        return kernel(start, len(a), start + WIDTH * len(a), len(b), row)
    finally:
        release(block)
