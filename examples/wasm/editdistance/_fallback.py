"""The kernel's algorithm in Python."""


def distance(a: str, b: str) -> int:
    """Return the fewest insertions, deletions and replacements of a character that turn a into b."""
    row = list(range(1, len(b) + 1))
    left = len(b)
    for i, letter in enumerate(a):
        diagonal, left = i, i + 1
        for j, other in enumerate(b):
            above = row[j]
            row[j] = left = min(left + 1, above + 1, diagonal + (letter != other))
            diagonal = above
    return left
