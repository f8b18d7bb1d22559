"""Print the seconds that one kind of work takes at some size.

usage: scaling.py KIND SIZE
"""

import importlib
import pathlib
import sys
import tempfile
import time
from collections.abc import Callable


def appending(size: int) -> Callable[[], object]:
    def work() -> str:
        text = ""
        for _ in range(size):
            text += "né"
        return text

    return work


def indexing(size: int) -> Callable[[], object]:
    text = "añ€𝄞" * (size // 4)
    return lambda: sum(text[i] == "€" for i in range(len(text)))


def source(size: int) -> Callable[[], object]:
    text = "".join(f"def f{n}(x):\n    return x + {n}\nv{n} = f{n}(1) if f{n} else [{n}]\n" for n in range(size))
    return lambda: exec(text, {})


def modules(size: int) -> Callable[[], object]:
    for n in range(size):
        pathlib.Path(folder, f"module{n}.py").write_text(f"number = {n}")
    sys.path.insert(0, folder)
    sys.dont_write_bytecode = True
    return lambda: [importlib.import_module(f"module{n}") for n in range(size)]


with tempfile.TemporaryDirectory() as folder:
    work = globals()[sys.argv[1]](int(sys.argv[2]))
    start = time.perf_counter()
    work()
    print(time.perf_counter() - start)
