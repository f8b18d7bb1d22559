"""A timestamp pyc is replaced when the source size or mtime differs in either direction."""
import importlib
import os
import pathlib
import struct
import sys
import tempfile

sys.dont_write_bytecode = False
STAMP = 1_600_000_000
with tempfile.TemporaryDirectory() as tmp:
    source = pathlib.Path(tmp, "tuning.py")

    def edit(text, mtime):
        source.write_text(text)
        os.utime(source, (mtime, mtime))

    def report(label):
        flags, mtime, size = struct.unpack("<3I", pathlib.Path(tuning.__spec__.cached).read_bytes()[4:16])
        print(f"{label}: LEVEL={tuning.LEVEL} flags={flags} mtime{mtime - STAMP:+} size={size}")

    edit("LEVEL = 1\n", STAMP)
    sys.path.insert(0, tmp)
    import tuning
    report("first")
    for label, text, mtime in [("longer, same time", "LEVEL = 20\n", STAMP),
                               ("same size, newer", "LEVEL = 30\n", STAMP + 1),
                               ("same size, older", "LEVEL = 40\n", STAMP - 100)]:
        edit(text, mtime)
        importlib.reload(tuning)
        report(label)
