"""Helpers for the script tests, and their runner: checks.py FILE...

A script test is a file of test_* functions. It passes on CPython too, apart from those marked subpy_only.
"""

import sys


class raises:
    """Fails unless the block raises cls, with text in its message. The exception is kept in .exception."""

    def __init__(self, cls, text=""):
        self.cls, self.text = cls, text

    def __enter__(self):
        return self

    def __exit__(self, cls, exception, traceback):
        if cls is None:
            raise AssertionError(f"{self.cls} was not raised")
        if not issubclass(cls, self.cls):
            return False
        assert self.text in str(exception), f"{self.text!r} is not in {str(exception)!r}"
        self.exception = exception
        return True


def subpy_only(test):
    """Marks a test of a deliberate difference from CPython."""
    return test if sys.implementation.name == "subpy" else None


def load(path):
    """Returns the module of one file. In a copy of a template, it may have been loaded already."""
    module = sys.modules.get("script_test")
    if module is None or module.__file__ != path:
        module = sys.modules["script_test"] = type(sys)("script_test")
        module.__file__ = path
        with open(path, "rb") as source:
            exec(compile(source.read(), path, "exec"), vars(module))
    return module


def run_file(path):
    """Runs the tests in one file, and returns the numbers that passed and failed."""
    module = load(path)
    passed = failed = 0
    for name, test in list(vars(module).items()):
        if name.startswith("test_") and test is not None:
            try:
                test()
                passed += 1
            except Exception:
                print(f"FAIL {path}: {name}", file=sys.stderr)
                sys.excepthook(*sys.exc_info())
                failed += 1
    return passed, failed


if __name__ == "__main__":
    results = [run_file(path) for path in sys.argv[1:]]
    passed, failed = (sum(counts) for counts in zip(*results, strict=True))
    print(f"{passed} passed, {failed} failed")
    sys.exit(failed > 0 or passed == 0)
