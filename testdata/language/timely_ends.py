"""What the end of an object does has happened before anyone can see that it had not, and nothing ends early."""

import asyncio
import contextlib
import fcntl
import gc
import gzip
import io
import itertools
import mmap
import os
import socket
import subprocess
import sys
import tempfile
import threading
import warnings
import weakref
import zipfile
from pathlib import Path

from checks import raises

warnings.simplefilter("ignore", ResourceWarning)


def in_folder(test):
    def run():
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            test()

    return run


def rows(log, name="rows"):
    try:
        yield from range(10)
    finally:
        log.append(name)


class Mortal:
    def __init__(self, log):
        self.log = log

    def __del__(self):
        self.log.append("ended")


def write_and_forget(path, text, mode="w", opener=open):
    file = opener(path, mode)
    file.write(text)


def test_loops_close_their_generators_however_they_are_left():
    def passes_on(log):
        for row in rows(log):
            yield row + 1

    def by_break(make, log):
        for _ in make(log):
            break

    for _ in range(2000):  # more often than any budget pays for
        log = []
        by_break(rows, log)
        by_break(passes_on, log)
        for _ in enumerate(rows(log), start=1):
            break
        for _ in zip("ab", rows(log), strict=False):
            pass
        for _ in enumerate(itertools.islice(rows(log), 2)):
            pass
        with contextlib.suppress(ZeroDivisionError):
            [1 / row for row in rows(log)]
        assert len(log) == 6, log


def test_a_generator_is_closed_before_the_handler_runs():
    log = []
    try:
        for _ in rows(log, "outer"):
            for _ in rows(log, "inner"):
                raise KeyError
    except KeyError:
        log.append("handler")
    assert log == ["inner", "outer", "handler"]


def test_a_generator_that_is_still_known_outlives_its_loop():
    log, kept = [], []

    def leaks_itself():
        kept.append(sys._getframe().f_generator)
        yield from rows(log)

    def keeping(source):
        kept.append(source)
        return source

    for _ in (named := rows(log)):
        break
    for _ in enumerate(inner := rows(log)):
        break
    for _ in keeping(rows(log)):
        break
    for _ in leaks_itself():
        break
    assert [next(generator) for generator in (named, inner, *kept)] == [1] * 4 and log == []


def test_async_loops_close_their_generators():
    async def numbers(log):
        try:
            yield 1
            yield 2
        finally:
            log.append("closed")

    async def main():
        log = []
        async for _ in numbers(log):
            break
        for _ in range(3):
            await asyncio.sleep(0)
        return log[:]

    assert asyncio.run(main()) == ["closed"]


def test_names_end_what_they_let_go_of():
    log = []
    first = Mortal(log)
    second = first
    del first
    assert log == []
    second = None
    assert log == ["ended"] and second is None
    target = Mortal([])
    reference = weakref.ref(target)
    del target
    assert reference() is None


def test_cycles_wait_for_a_collection():
    log = []
    gc.collect()
    mortal = Mortal(log)
    mortal.ring = mortal
    del mortal
    os.getcwd(), os.stat(".")
    assert log == []
    gc.collect()
    assert log == ["ended"]


def test_what_a_finalizer_prints_comes_first():
    class Noisy:
        def __del__(self):
            print("ended")

    with contextlib.redirect_stdout(io.StringIO()) as output:
        [Noisy()].clear()
        print("after")
    assert output.getvalue() == "ended\nafter\n"


@in_folder
def test_dropped_files_are_written_before_any_look():
    def appended(look):
        with open("file", "w"), open("file") as reader:
            write_and_forget("file", "text", "a")
            return look(reader)

    for _ in range(100):
        assert appended(lambda reader: reader.read()) == "text"
        assert appended(lambda reader: reader.seek(0, os.SEEK_END)) == 4
        assert appended(lambda reader: os.fstat(reader.fileno()).st_size) == 4
        assert appended(lambda _: Path("file").read_text()) == "text"
        assert appended(lambda _: [entry.stat().st_size for entry in os.scandir()]) == [4]
    assert appended(lambda _: subprocess.check_output(["cat", "file"])) == b"text"


@in_folder
def test_a_module_that_was_just_written_imports():
    write_and_forget("just_written.py", "answer = 42")
    sys.path.insert(0, os.getcwd())
    try:
        assert __import__("just_written").answer == 42
    finally:
        del sys.path[0], sys.modules["just_written"]


@in_folder
def test_a_file_in_use_keeps_its_buffer():
    holder = {"deep": [[[open("file", "w")]]]}
    holder["deep"][0][0][0].write("text")
    for _ in range(100):
        assert os.path.getsize("file") == 0
    holder.clear()
    assert os.path.getsize("file") == 4


@in_folder
def test_a_rebound_open_is_not_trusted():
    kept = []

    def open(path, mode):
        kept.append(Path(path).open(mode))
        return kept[-1]

    open("file", "w").write("text")
    assert not kept[0].closed
    kept[0].close()


@in_folder
def test_dropped_archives_are_whole_after_many_that_were_closed():
    for n in range(100):
        with zipfile.ZipFile(f"{n}.zip", "w") as archive:
            archive.writestr("name", "closed")
    zipfile.ZipFile("last.zip", "w").writestr("name", "dropped")
    write_and_forget("last.gz", "dropped", "wt", gzip.open)
    assert zipfile.ZipFile("last.zip").read("name") == gzip.open("last.gz").read() == b"dropped"


def test_dropped_temporary_files_and_folders_are_gone():
    for _ in range(20):
        assert not os.path.exists(tempfile.TemporaryDirectory().name)
        assert not os.path.exists(tempfile.NamedTemporaryFile().name)


@in_folder
def test_a_dropped_file_gives_back_its_lock():
    def lock():
        file = open("lock", "w")
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)

    for _ in range(20):
        lock()


def test_a_dropped_generator_gives_back_its_lock():
    lock = threading.Lock()

    def guarded():
        with lock:
            yield

    next(guarded())
    assert not lock.locked()
    next(guarded())
    assert lock.acquire(blocking=False)
    lock.release()
    next(guarded())
    with lock:
        pass


def test_peers_see_that_a_socket_or_a_pipe_was_dropped():
    assert socket.socketpair()[0].recv(1) == b""
    reader, writer = os.pipe()
    write_and_forget(writer, "text")
    with open(reader) as file:
        assert file.read() == "text"


@in_folder
def test_dropped_files_do_not_pile_up():
    Path("file").touch()
    assert max(Path("file").open().fileno() for _ in range(3000)) < 1024


def test_only_a_live_view_holds_its_object():
    data, mapping = bytearray(), mmap.mmap(-1, 10)
    for _ in range(3000):
        len(memoryview(data)[1:])
        data.append(0)
    views = memoryview(data), memoryview(mapping)
    with raises(BufferError):
        data.append(0)
    with raises(BufferError):
        mapping.close()
    del views
    mapping.close()
