"""Regular expressions: parsing a log, tokenizing, substituting and searching long text."""

import random
import re

log = [
    f'10.0.{n % 256}.{n * 7 % 256} - user{n % 50}@example.org [2024-03-{n % 28 + 1:02}] "GET /items/{n}?q=a+b" 200 {n}'
    for n in range(8000)
]
text = "\n".join(log)
genome = "".join(random.Random(1).choices("acgt", k=400_000))

ENTRY = re.compile(r'(?P<host>\d+(?:\.\d+){3}) - (\S+) \[([^\]]+)\] "(GET|POST) (.*?)" (\d{3}) (\d+)$')
TOKEN = re.compile(r"(?P<number>\d+)|(?P<name>[A-Za-z_]\w*)|(?P<space>\s+)|(?P<other>.)")

print(sum(int(match[7]) for _ in range(6) for line in log if (match := ENTRY.match(line))))
print(sum(match.lastgroup == "name" for match in TOKEN.finditer(text)))
print(len(re.findall(r"[\w.]+@[\w.]+\.\w+", text)), len(re.split(r"[\s/?]+", text)))
print(len(re.sub(r"(\d{4})-(\d\d)-(\d\d)", r"\3/\2/\1", text)), len(re.findall(r"(?i)\bitems\b", text)))
print(len(re.sub(r"\d+", lambda match: str(int(match[0]) + 1), text)))
print([len(re.findall(p, genome)) for p in ("agggtaaa|tttaccct", "[cgt]gggtaaa|tttaccc[acg]", "a[act]g+t", "(ac){3,}")])
