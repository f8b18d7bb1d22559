"""Imports modules for the doctor, in a process of its own, and writes down what compiled files each one met.

The arguments are the file for the report, a folder to search first or "", and the modules.
"""

import os
import sys
from importlib import import_module
from importlib.machinery import ExtensionFileLoader, ModuleSpec, PathFinder

import _subpy_packages

CORES = _subpy_packages.cores()


class Watcher:
    """A finder that finds nothing, and notes what is asked for."""

    def __init__(self) -> None:
        self.asked: dict[str, str | None] = {}  # the file of each module, if it has one
        self.refused: list[str] = []
        self.cores: list[str] = []

    def find_spec(self, name: str, path: list[str] | None = None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path)
        file = self.asked[name] = spec.origin if spec and spec.has_location else None
        is_compiled = spec is not None and isinstance(spec.loader, ExtensionFileLoader)
        if file and file.endswith(".wasm"):
            return None
        if name in CORES and spec and (is_compiled or file is None):
            self.cores.append(name)
        elif is_compiled and file:
            self.refused.append(file)
        return None


def blocking_file(error: BaseException | None) -> str | None:
    """Return the compiled file whose refusal led to an error."""
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        if isinstance(error, ModuleNotFoundError) and str(error.path).endswith(".so"):
            return error.path
        error = error.__cause__ or error.__context__
    return None


def attempt(name: str) -> dict[str, object]:
    watcher = Watcher()
    sys.meta_path.insert(0, watcher)  # type: ignore[arg-type]
    failure = blocker = None
    try:
        import_module(name)
    except BaseException as error:
        first_line = str(error).strip().partition("\n")[0]
        failure, blocker = f"{type(error).__name__}: {first_line}", blocking_file(error)
    sys.meta_path[:] = [finder for finder in sys.meta_path if finder is not watcher]  # type: ignore[comparison-overlap]
    return {
        "module": name,
        "failure": failure,
        "blocker": blocker,
        "refused": watcher.refused,
        "cores": [core for core in watcher.cores if core in sys.modules],
        "files": [file for file in watcher.asked.values() if file],
    }


def main() -> None:
    report, first, *names = sys.argv[1:]
    del sys.argv[1:]
    if first:
        sys.path.insert(0, first)
    for name in names:
        line = ascii(attempt(name))
        with open(report, "a") as lines:
            print(line, file=lines)
    os._exit(0)  # a module may have started threads


if __name__ == "__main__":
    main()
