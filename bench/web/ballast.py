"""Make an interpreter larger, with modules of classes, functions and data that no request uses."""

import sys
import types

PART = """
class Record{n}:
    fields = ["id", "name", "price"]
    def __init__(self, name, price=0): self.name, self.price = name, price
    def total(self, count): return self.price * count
def make{n}(name): return Record{n}(name)
table{n} = {{str(key): make{n}(key) for key in range(10)}}
"""


def add(count: int) -> None:
    source = "".join(PART.format(n=n) for n in range(20))
    for _ in range(count):
        module = types.ModuleType(f"ballast{len(sys.modules)}")
        sys.modules[module.__name__] = module
        exec(source, vars(module))
