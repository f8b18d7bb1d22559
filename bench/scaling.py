"""Print the seconds that one kind of work takes at some size.

usage: scaling.py KIND SIZE
"""

import collections
import contextvars
import importlib
import io
import pathlib
import pickle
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


def indexing_while_appending(size: int) -> Callable[[], object]:
    def work() -> int:
        text, spaces = "", 0
        for cursor in range(size):
            text += "café au "
            spaces += text[cursor] == " "
        return spaces

    return work


def class_counter(size: int) -> Callable[[], object]:
    class Base:
        count = 0

    models = [type("Model", (Base,), {}) for _ in range(size // 100)]

    def work() -> object:
        for _ in range(size):
            Base.count += 1
        return models

    return work


def ordered_stack(size: int) -> Callable[[], object]:
    entries = collections.OrderedDict.fromkeys(range(size))

    def work() -> None:
        while entries:
            del entries[next(reversed(entries))]

    return work


def context_copies(size: int) -> Callable[[], object]:
    variables = [contextvars.ContextVar[int](f"v{n}") for n in range(size)]
    context = contextvars.Context()
    for variable in variables:
        context.run(variable.set, 0)
    return lambda: all(context.copy().run(variable.set, 1) for variable in variables)


def text_jumps(size: int) -> Callable[[], object]:
    stream = io.StringIO("añ€𝄞" * size)
    return lambda: all(stream.seek(n * 7919 % size * 4 + 1) and stream.read(2) for n in range(size))


def text_overwrites(size: int) -> Callable[[], object]:
    stream = io.StringIO("añ€𝄞" * size)
    return lambda: sum(stream.write("word") for _ in range(size))


def byte_values(size: int) -> Callable[[], object]:
    stream = io.BytesIO()
    stream.write(bytes(20 * size))
    return lambda: all(stream.getvalue() for _ in range(size))


def pickles_in_a_row(size: int) -> Callable[[], object]:
    stream = io.BufferedReader(io.BytesIO(pickle.dumps([1, "é"]) * size), buffer_size=32 * size)
    return lambda: all(pickle.load(stream) for _ in range(size))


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
