"""Frozen stdlib modules carry __file__, and beat sys.path unless -X frozen_modules=off is given."""
import os
import pathlib
import subprocess
import sys
import tempfile

spec = os.__spec__
print("os:", spec.origin, spec.has_location, spec.loader.__name__)
print("names its source file:", os.path.basename(os.__file__) == "os.py")
PROBE = "import runpy; print(hasattr(runpy, 'LOCAL'), runpy.__spec__.origin == 'frozen')"
with tempfile.TemporaryDirectory() as tmp:
    pathlib.Path(tmp, "runpy.py").write_text("LOCAL = True\n")
    for setting in ("on", "off"):
        done = subprocess.run([sys.executable, "-X", f"frozen_modules={setting}", "-c", PROBE],
                              cwd=tmp, capture_output=True, text=True, timeout=20)
        print(f"frozen_modules={setting} (local copy, frozen):", done.stdout.strip(), "exit", done.returncode)
