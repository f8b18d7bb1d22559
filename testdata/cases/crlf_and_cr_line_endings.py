"""LF, CRLF, bare CR and mixed line endings give the same values and line numbers."""
import importlib
import itertools
import pathlib
import sys
import tempfile

LINES = ["# heading", "TOTAL = 1 + \\", "    2", "BLOCK = '''a", "b'''", "RAW = rb'''c", "d'''",
         "JOINED = 'e\\", "f'", "", "def last():", "", "    return f'''{TOTAL}", "g'''"]
STYLES = {"lf": ["\n"], "crlf": ["\r\n"], "cr": ["\r"], "mixed": ["\r\n", "\n"]}
with tempfile.TemporaryDirectory() as tmp:
    for style, endings in STYLES.items():
        text = "".join(line + end for line, end in zip(LINES, itertools.cycle(endings)))
        pathlib.Path(tmp, f"ends_{style}.py").write_bytes(text.encode())
    sys.path.insert(0, tmp)
    for style in STYLES:
        m = importlib.import_module(f"ends_{style}")
        print(style, (m.TOTAL, m.BLOCK, m.RAW, m.JOINED, m.last()), "line", m.last.__code__.co_firstlineno,
              "CR in get_source:", "\r" in m.__spec__.loader.get_source(m.__name__))
