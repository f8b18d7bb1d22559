"""An empty, zeroed or header-truncated pyc is ignored and rewritten from the source."""
import importlib
import importlib.util
import pathlib
import sys
import tempfile

sys.dont_write_bytecode = False
with tempfile.TemporaryDirectory() as tmp:
    pathlib.Path(tmp, "meter.py").write_text("READING = 230\n")
    sys.path.insert(0, tmp)
    cache = pathlib.Path(importlib.import_module("meter").__spec__.cached)
    good = cache.read_bytes()
    print("starts with magic:", good[:4] == importlib.util.MAGIC_NUMBER)
    for label, data in [("empty", b""), ("magic only", good[:4]), ("15 bytes", good[:15]),
                        ("all zeros", bytes(len(good)))]:
        cache.write_bytes(data)
        del sys.modules["meter"]
        value = importlib.import_module("meter").READING
        now = cache.read_bytes()
        print(f"{label}: value={value} rebuilt={now[:16] == good[:16] and len(now) > 16}")
