import _imp
import builtins
import contextlib
import copy
import importlib
import importlib.util
import os
import pkgutil
import py_compile
import sys
import tempfile
import threading
from importlib import _bootstrap, _bootstrap_external, machinery

from checks import raises, subpy_only


@contextlib.contextmanager
def replaced(owner, name, value):
    original = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield original
    finally:
        setattr(owner, name, original)


def write(path, data):
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "wb") as file:
        file.write(data.encode() if isinstance(data, str) else data)


def read(path):
    with open(path, "rb") as file:
        return file.read()


@contextlib.contextmanager
def on_path(files):
    """Puts a folder of files first on sys.path. The names of its modules start with "sample"."""
    with tempfile.TemporaryDirectory() as root:
        for name, data in files.items():
            write(f"{root}/{name}", data)
        with (
            replaced(sys, "path", [root, *sys.path]),
            replaced(sys, "dont_write_bytecode", False),
            replaced(sys, "pycache_prefix", None),
        ):
            try:
                yield root
            finally:
                forget()


def forget():
    for name in [name for name in sys.modules if name.startswith("sample")]:
        del sys.modules[name]


def fresh(name="sample"):
    forget()
    return importlib.import_module(name)


def in_threads(count, work):
    barrier, results = threading.Barrier(count), []

    def run():
        barrier.wait()
        results.append(work())

    threads = [threading.Thread(target=run) for _ in range(count)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(results) == count
    return results


def test_packages_come_before_modules_before_namespace_portions():
    with on_path({"sample/__init__.py": "", "sample.py": "", "sample2.py": "", "sample2/a.py": "", "sample3/a.py": ""}):
        assert fresh().__file__.endswith("/sample/__init__.py")
        assert fresh("sample2").__file__.endswith("/sample2.py")
        assert isinstance(fresh("sample3").__loader__, machinery.NamespaceLoader)


def test_listing_is_kept_until_the_folder_changes_or_is_invalidated():
    with on_path({"sample.py": ""}) as root:
        finder = pkgutil.get_importer(root)
        assert finder._path_mtime == -1
        os.utime(root, (1000, 1000))
        assert finder.find_spec("sample") and finder._path_mtime == 1000
        write(f"{root}/sample2.py", "")
        os.utime(root, (1000, 1000))
        assert finder.find_spec("sample2") is None
        finder._path_mtime = -1
        assert finder.find_spec("sample2")


def test_used_finder_can_be_copied():
    with on_path({"sample.py": ""}) as root:
        fresh()
        assert copy.deepcopy(sys.path_importer_cache[root]).find_spec("sample").origin == f"{root}/sample.py"


def test_directory_hook_is_named_like_a_function():
    hook = machinery.FileFinder.path_hook()
    assert hook.__module__ == _bootstrap_external.__name__ and hook.__qualname__.startswith("FileFinder.path_hook.")


@subpy_only
def test_concurrent_callers_share_one_finder_until_the_cache_is_cleared():
    with on_path({"sample.py": ""}) as root:
        first, *others = in_threads(16, lambda: pkgutil.get_importer(root))
        assert all(other is first for other in others)
        sys.path_importer_cache.clear()
        second, *others = in_threads(
            16, lambda: machinery.PathFinder.find_spec("sample", [root]) and sys.path_importer_cache[root]
        )
        assert second is not first and all(other is second for other in others)
        assert machinery.FileFinder(root) is not second


@subpy_only
def test_extension_never_hides_source_and_alone_says_why_it_fails():
    with on_path({"sample.abi3.so": "", "sample.py": "x = 1", "sample2.so": ""}) as root:
        assert fresh().x == 1
        with raises(ImportError, f"'{root}/sample2.so': it is a C extension") as caught:
            fresh("sample2")
        assert (caught.exception.name, caught.exception.path) == ("sample2", f"{root}/sample2.so")


@subpy_only
def test_damaged_pyc_is_rebuilt():
    with on_path({"sample.py": "x = 1"}):
        pyc = fresh().__cached__
        whole = read(pyc)
        write(pyc, whole[:-9])
        assert fresh().x == 1 and read(pyc) == whole


def test_failure_to_write_a_pyc_is_ignored():
    with on_path({"sample.py": "x = 1", "__pycache__": "a file"}):
        assert fresh().x == 1


def test_pycache_prefix_mirrors_the_tree():
    with on_path({"sample.py": ""}) as root, replaced(sys, "pycache_prefix", f"{root}/cache"):
        assert fresh().__cached__ == f"{root}/cache{root}/sample.cpython-314.pyc"
        assert os.path.isfile(sys.modules["sample"].__cached__) and not os.path.exists(f"{root}/__pycache__")


def test_source_date_epoch_makes_pyc_files_reproducible():
    source = "def f(x):\n    return x in {'a', 'b', 'c'}\n"
    with on_path({"sample.py": source}) as root, replaced(os, "environ", {"SOURCE_DATE_EPOCH": "1"}):
        first = read(py_compile.compile(f"{root}/sample.py"))
        os.utime(f"{root}/sample.py", (5, 5))
        assert first[4] == 3 and read(py_compile.compile(f"{root}/sample.py")) == first


def test_replaced_cache_from_source_keeps_instrumented_code_apart():
    def apart(path):
        return importlib.util.cache_from_source(path, optimization="traced")

    with on_path({"sample.py": ""}) as root, replaced(_bootstrap_external, "cache_from_source", apart):
        assert fresh().__cached__.endswith(".opt-traced.pyc")
        assert os.listdir(f"{root}/__pycache__") == ["sample.cpython-314.opt-traced.pyc"]


def test_import_calls_whatever_a_script_has_replaced():
    loader = machinery.SourceFileLoader
    for owner, name in [
        (builtins, "compile"),
        (builtins, "exec"),
        (sys.modules["_io"], "open_code"),
        (loader, "path_stats"),
        (loader, "set_data"),
        (machinery.SourceFileLoader.__mro__[1], "get_data"),
        (machinery.FileFinder, "find_spec"),
    ]:
        calls = []

        def spy(*args, calls=calls, original=getattr(owner, name), **kwargs):  # noqa: B008
            calls.append(args)
            return original(*args, **kwargs)

        with on_path({"sample.py": "x = 1"}), replaced(owner, name, spy):
            assert fresh().x == 1
        assert calls, name


def test_finders_run_under_the_import_lock_and_module_bodies_do_not():
    class Finder:
        def find_spec(self, name, path, target):
            held.append(_imp.lock_held())

    held = []
    with on_path({"sample.py": "import _imp; held = _imp.lock_held()"}):
        with replaced(sys, "meta_path", [Finder(), *sys.meta_path]):
            assert fresh().held is False and held == [True]


def test_waiting_threads_are_listed_with_their_locks():
    lock = _bootstrap._ModuleLock("sample")
    lock.acquire()
    waiter = threading.Thread(target=lambda: lock.acquire() and lock.release())
    waiter.start()
    while not _bootstrap._blocking_on.get(waiter.ident):
        waiter.join(0.001)
    assert [awaited.name for awaited in _bootstrap._blocking_on.get(waiter.ident)] == ["sample"]
    lock.release()
    waiter.join()
    assert not _bootstrap._blocking_on.get(waiter.ident)


def test_source_encoding_comes_from_a_cookie_or_a_bom():
    with on_path({"sample.py": b"# coding: cp1252\nx = '\x80'", "sample2.py": b"\xef\xbb\xbfx = '\xc3\xa9'"}):
        assert (fresh().x, fresh("sample2").x) == ("€", "é")
    with on_path({"sample.py": b"\xef\xbb\xbf# coding: latin-1\n"}), raises(SyntaxError, "with BOM"):
        fresh()


def test_wrappers_of_the_import_machinery_see_each_import():
    import importlib._bootstrap as bootstrap

    for name in "_find_and_load", "_find_and_load_unlocked", "_find_spec", "_load_unlocked":
        original, seen = getattr(bootstrap, name), []
        sys.modules.pop("colorsys", None)

        def wrapper(first, *rest, original=original, seen=seen):
            seen.append(getattr(first, "name", first))
            return original(first, *rest)

        setattr(bootstrap, name, wrapper)
        try:
            __import__("colorsys")
        finally:
            setattr(bootstrap, name, original)
        assert seen == ["colorsys"], name
