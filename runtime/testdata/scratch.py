"""What scripts do with a folder of their own. It passes on CPython too, in a tmpfs."""

import contextlib
import errno
import fcntl
import importlib
import mmap
import os
import pathlib
import shutil
import sys
import tarfile
import tempfile
import zipfile


@contextlib.contextmanager
def fails(number):
    try:
        yield
    except OSError as error:
        assert error.errno == number, error
    else:
        raise AssertionError(f"no {errno.errorcode[number]}")


def write(name, text):
    path = pathlib.Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def read(name):
    return pathlib.Path(name).read_text()


def test_temporary_files():
    with tempfile.TemporaryFile(dir=".") as file:
        file.write(b"nameless")
        file.seek(0)
        assert (file.read(), os.listdir(), os.fstat(file.fileno()).st_nlink) == (b"nameless", [], 0)
        assert read(f"/dev/fd/{file.fileno()}") == "nameless"
    with tempfile.NamedTemporaryFile("w", dir=".") as file:
        print("named", file=file, flush=True)
        assert read(file.name) == "named\n" and os.stat(file.name).st_mode == 0o100600
    with tempfile.SpooledTemporaryFile(4, dir=".") as file:
        file.write(b"spilled")
        assert os.pread(file.fileno(), 0, 0) == b""
    with tempfile.TemporaryDirectory(dir=".") as folder:
        write(folder + "/closed/file", "")
        os.chmod(folder + "/closed", 0)
    assert os.listdir() == []


def test_trees_are_copied_moved_and_removed():
    write("a/b/file", "text" * 100_000)
    os.symlink("b/file", "a/link")
    os.chmod("a/b/file", 0o640)
    os.utime("a/b/file", ns=(1, 2_000_000_003))
    shutil.move(shutil.copytree("a", "copy", symlinks=True), "moved")
    info = os.stat("moved/link")
    assert (info.st_mode, info.st_mtime_ns, read("moved/link")) == (0o100640, 2_000_000_003, "text" * 100_000)
    assert sorted((entry.name, entry.is_symlink(), entry.is_dir()) for entry in os.scandir("moved")) == [
        ("b", False, True),
        ("link", True, False),
    ]
    assert [(top, files) for top, _, files, _ in os.fwalk("a")] == [("a", ["link"]), ("a/b", ["file"])]
    assert os.path.samefile("a/link", "a/b/file") and not os.path.samefile("a/link", "moved/link")
    assert shutil.rmtree.avoids_symlink_attacks
    shutil.rmtree("a")
    assert os.listdir() == ["moved"]


def test_archives():
    write("tree/folder/file", "packed")
    os.utime("tree/folder/file", (1e9, 1e9))
    os.chmod("tree/folder/file", 0o755)
    with tarfile.open(shutil.make_archive("packed", "gztar", "tree")) as archive:
        archive.extractall("tar")
    info = os.stat("tar/folder/file")
    assert (read("tar/folder/file"), info.st_mtime, info.st_mode) == ("packed", 1e9, 0o100755)
    with zipfile.ZipFile(shutil.make_archive("packed", "zip", "tree"), "a") as archive:
        archive.writestr("more", "added")
        archive.extractall("zip")
    assert (read("zip/folder/file"), read("zip/more")) == ("packed", "added")


def test_new_modules_are_found_at_once():
    sys.path.insert(0, os.getcwd())
    write("package/__init__.py", "from . import part")
    write("package/part.py", "VALUE = 1")
    part = importlib.import_module("package").part
    write("package/part.py", "VALUE = 22")
    assert importlib.reload(part).VALUE == 22 and os.path.exists(part.__cached__) != sys.dont_write_bytecode
    write("package/late.py", "VALUE = 3")
    importlib.invalidate_caches()
    assert importlib.import_module("package.late").VALUE == 3
    del sys.path[0]


def test_working_directory_follows_its_folder():
    top = os.getcwd()
    write("a/b/file", "found")
    os.chdir("a/b")
    os.rename(top + "/a", top + "/c")
    assert (os.getcwd(), read("../b/file"), os.listdir("../..")) == (top + "/c/b", "found", ["c"])
    shutil.rmtree(top + "/c")
    with fails(errno.ENOENT):
        os.getcwd()
    with fails(errno.ENOENT):
        os.mkdir("new")
    os.chdir("../..")
    assert os.getcwd() == top


def test_locks_and_mappings():
    write("file", "mapped")
    with open("file", "r+b") as first, open("file", "rb") as second:
        fcntl.flock(first, fcntl.LOCK_EX)
        fcntl.lockf(first, fcntl.LOCK_EX)
        fcntl.lockf(second, fcntl.LOCK_SH)
        with fails(errno.EAGAIN):
            fcntl.flock(second, fcntl.LOCK_SH | fcntl.LOCK_NB)
        with mmap.mmap(second.fileno(), 0, access=mmap.ACCESS_READ) as mapped:
            assert mapped[:] == b"mapped"
        with fails(errno.EACCES):
            mmap.mmap(second.fileno(), 0)
        first.close()
        fcntl.flock(second, fcntl.LOCK_SH | fcntl.LOCK_NB)


def run():
    tests = [test for name, test in globals().items() if name.startswith("test_")]
    for test in tests:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            test()
    return len(tests)


if __name__ == "__main__":
    run()
