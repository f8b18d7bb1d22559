"""Print the seconds that it takes to compile every source file under a folder."""

import pathlib
import sys
import time
import warnings

warnings.simplefilter("ignore")
sources = [(path.read_bytes(), str(path)) for path in sorted(pathlib.Path(sys.argv[1]).rglob("*.py"))]
start = time.perf_counter()
for source, name in sources:
    compile(source, name, "exec")
print(time.perf_counter() - start)
