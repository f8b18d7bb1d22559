"""A new module is found after invalidate_caches, or without it once the directory mtime moves."""
import importlib
import importlib.util
import os
import pathlib
import sys
import tempfile

sys.dont_write_bytecode = True
STAMP = 1_600_000_000
with tempfile.TemporaryDirectory() as tmp:
    os.utime(tmp, (STAMP, STAMP))
    sys.path.insert(0, tmp)
    print("before writing:", importlib.util.find_spec("table_one"))

    pathlib.Path(tmp, "table_one.py").write_text("ROWS = 1\n")
    os.utime(tmp, (STAMP, STAMP))
    importlib.invalidate_caches()
    print("same mtime, invalidated:", importlib.import_module("table_one").ROWS)

    pathlib.Path(tmp, "table_two.py").write_text("ROWS = 2\n")
    os.utime(tmp, (STAMP - 50, STAMP - 50))
    print("older mtime, not invalidated:", importlib.import_module("table_two").ROWS)

    pathlib.Path(tmp, "table_one.py").unlink()
    os.utime(tmp, (STAMP - 50, STAMP - 50))
    del sys.modules["table_one"]
    print("after deleting:", importlib.util.find_spec("table_one"))
