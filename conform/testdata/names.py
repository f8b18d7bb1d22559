"""Lists what an interpreter has, a name to a line.

    names.py modules          the native modules
    names.py library          the modules of the standard library
    names.py names <MODULES   the names in those modules, in their types and in the built-in types
    names.py import <MODULES  those that can be imported
"""

import importlib
import os
import pkgutil
import sys
import types
import warnings

LIBRARY = os.path.dirname(os.__file__)
# Importing these opens a window or a browser, or runs a program.
PROGRAMS = {"antigravity", "this", "idlelib", "turtledemo", "__main__", "test"}
# It imports only on a machine that has Objective-C's library.
MACHINE_BOUND = {"_ios_support"}
# These depend on how a module was built, or on what has run.
INCIDENTAL = {"__file__", "__cached__", "__loader__", "__package__", "__spec__", "__annotations_cache__"}


def native_modules():
    extensions = os.path.join(os.path.dirname(os.__file__), "lib-dynload")
    found = {*sys.builtin_module_names, *(module.name for module in pkgutil.iter_modules([extensions]))}
    return found & sys.stdlib_module_names


def library(folder=LIBRARY, prefix=""):
    for _, name, is_package in pkgutil.iter_modules([folder]):
        if name not in PROGRAMS | MACHINE_BOUND and (prefix or name in sys.stdlib_module_names):
            yield prefix + name
            if is_package:
                yield from library(os.path.join(folder, name), f"{prefix}{name}.")


def importable(names):
    for name in names:
        try:
            importlib.import_module(name)
        except Exception:
            continue
        yield name


def members(name, cls):
    """What every class has is listed once, under object."""
    common = () if cls is object else {*dir(object), *INCIDENTAL, "__module__"}
    return (f"{name}.{member}" for member in dir(cls) if member not in common)


def unnamed_types():
    yield from (value for value in vars(types).values() if isinstance(value, type) and value.__module__ == "builtins")
    views = {}.keys(), {}.values(), {}.items()
    yield from map(type, views)
    for iterable in *views, [], (), "é", b"", bytearray(), set(), range(0), memoryview(b""), reversed([]):
        yield type(iter(iterable))


def names(modules):
    for module in importable(modules):
        yield module
        for name in set(dir(sys.modules[module])) - INCIDENTAL:
            yield f"{module}.{name}"
            value = getattr(sys.modules[module], name)
            if isinstance(value, type):
                yield from members(f"{module}.{name}", value)
    for cls in unnamed_types():
        yield from members(f"builtins.{cls.__name__}", cls)


warnings.simplefilter("ignore")
match sys.argv[1]:
    case "modules":
        result = native_modules()
    case "library":
        result = library()
    case "names":
        result = names(sys.stdin.read().split())
    case "import":
        result = importable(sys.stdin.read().split())
print(*sorted(set(result)), sep="\n")
