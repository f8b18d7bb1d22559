"""Compiles the files named on standard input, and marshals (code, error, warnings) for each.

Usage: compile_oracle.py MODE OPTIMIZE FLAGS
"""

import marshal
import sys
import warnings
from pathlib import Path
from types import CodeType


def outcome(path: str, mode: str, optimize: int, flags: int) -> tuple[CodeType | None, str, tuple[str, ...]]:
    code, error = None, ""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            code = compile(Path(path).read_bytes(), path, mode, flags, dont_inherit=True, optimize=optimize)
        except SyntaxError as e:
            error = f"{e.lineno}:{e.offset}-{e.end_lineno}:{e.end_offset}: {e.msg}"
        except (ValueError, MemoryError, RecursionError, SystemError) as e:
            error = repr(e)
    return code, error, tuple(f"{w.lineno}: {w.message}" for w in caught if w.category is SyntaxWarning)


for path in sys.stdin.read().splitlines():
    sys.stdout.buffer.write(marshal.dumps(outcome(path, sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))))
