"""String work: splitting, counting words, formatting, scanning by character and building."""

WORDS = "the quick brown fox jumps over a lazy dog while seven naïve wizards box in Zürich".split()
lines = [" ".join(WORDS[(n * k + k) % len(WORDS)] for k in range(3 + n % 9)).capitalize() + "." for n in range(6000)]


def shift(text: str) -> str:
    result = ""
    for letter in text:
        result += chr((ord(letter) - 84) % 26 + 97) if letter.isalpha() else letter
    return result


for _ in range(5):
    counts: dict[str, int] = {}
    for line in lines:
        for word in line.lower().rstrip(".").split():
            counts[word] = counts.get(word, 0) + 1
    table = [f"{n:>6} {line[:20]!r:<24} {len(line) / 7:.2f}" for n, line in enumerate(lines)]
    old_style = ["%s=%d (%5.1f%%)" % (line[:5], n, n / 60) for n, line in enumerate(lines)]  # noqa: UP031
    edited = [line.replace("fox", "cat").title() for line in lines if line.startswith(("The", "A")) or "dog" in line]
    shifted = shift("\n".join(lines))
    palindromes = sum(word == word[::-1] for line in lines for word in line.split(" "))
    size = len(",".join(table + old_style + edited).encode().decode().upper())
print(sorted(counts.items())[:3], table[-1], old_style[-1], shifted[-30:], palindromes, size)
