"""A lock on part of a file keeps other processes out, until any descriptor of that file is closed."""
import fcntl
import gc
import os
import subprocess
import sys

PROBE = """
import os, sys
fd = os.open("file", os.O_RDWR)
for offset in range(4):
    os.lseek(fd, offset, os.SEEK_SET)
    try:
        os.lockf(fd, os.F_TEST, 1)
        print("-", end="", file=sys.stderr)
    except OSError:
        print("x", end="", file=sys.stderr)
"""


def probe(**options):
    return subprocess.run([sys.executable, "-c", PROBE], stderr=subprocess.PIPE, text=True, **options).stderr


first, second = os.open("file", os.O_RDWR | os.O_CREAT), os.open("file", os.O_WRONLY)
fcntl.lockf(first, fcntl.LOCK_EX, 2, 1)
fcntl.lockf(second, fcntl.LOCK_EX | fcntl.LOCK_NB, 2, 2)
print("both descriptors:", probe())
fcntl.lockf(second, fcntl.LOCK_UN, 1, 1)
print("one byte unlocked:", probe(stdout=first))
print("after a child had the file:", probe())
os.close(os.dup(second))
print("a duplicate closed:", probe())

forgotten = [open("file")]
forgotten.clear()
fcntl.lockf(first, fcntl.LOCK_SH | fcntl.LOCK_NB)
fcntl.lockf(first, fcntl.LOCK_EX, 1)
gc.collect()
os.truncate("file", 0)
print("a file was dropped before:", probe())
