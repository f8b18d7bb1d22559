"""With TZ unset, a subinterpreter has the same local time as the main interpreter."""
import os
import struct
import subprocess
import sys

# The program starts in a zone other than UTC, whatever the machine's is, and then unsets TZ.
with open("zone", "wb") as f:
    f.write(struct.pack(">4sc15x6l", b"TZif", b"\0", 0, 0, 0, 0, 1, 4))
    f.write(struct.pack(">lBB", 19800, 0, 0) + b"XST\0")
PROGRAM = """
import os, time
from concurrent import interpreters

def offset():
    import time
    return time.localtime(1_700_000_000).tm_gmtoff

offset()
del os.environ["TZ"]
time.tzset()
interp = interpreters.create()
print("same offset:", interp.call(offset) == offset())
interp.close()
"""
subprocess.run([sys.executable, "-c", PROGRAM], env=os.environ | {"TZ": os.path.abspath("zone")}, check=True, timeout=30)
