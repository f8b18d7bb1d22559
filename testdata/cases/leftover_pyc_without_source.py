"""A pyc beside no source is imported or rejected by magic; one orphaned in __pycache__ is ignored."""
import importlib
import pathlib
import py_compile
import sys
import tempfile


def attempt(label, name):
    importlib.invalidate_caches()
    try:
        module = importlib.import_module(name)
    except ImportError as exc:
        print(f"{label}: {type(exc).__name__}: {exc}")
    else:
        print(f"{label}: {module.TAG} via {type(module.__spec__.loader).__name__}")

with tempfile.TemporaryDirectory() as tmp:
    root = pathlib.Path(tmp)
    sys.path.insert(0, tmp)
    (root / "relic.pyc").write_bytes(b"\x33\x0d\r\n" + bytes(40))
    attempt("foreign pyc alone", "relic")
    (root / "relic.py").write_text("TAG = 'source'\n")
    attempt("source restored", "relic")

    for name, target in (("orphan", None), ("shipped", str(root / "shipped.pyc"))):
        source = root / f"{name}.py"
        source.write_text(f"TAG = {name!r}\n")
        py_compile.compile(str(source), cfile=target, doraise=True)
        source.unlink()
        attempt(name, name)
