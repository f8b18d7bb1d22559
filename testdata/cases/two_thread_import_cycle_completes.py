"""Two threads entering an import-statement cycle from opposite ends both finish."""
import pathlib
import sys
import tempfile
import threading
import types

gate = sys.modules["gate"] = types.ModuleType("gate")
gate.both_inside, gate.runs = threading.Barrier(2), []
results = {}

def use(name):
    try:
        results[name] = __import__(name).DONE
    except Exception as exc:
        results[name] = type(exc).__name__

with tempfile.TemporaryDirectory() as tmp:
    for me, other in (("north", "south"), ("south", "north")):
        pathlib.Path(tmp, me + ".py").write_text(
            f"import gate\ngate.runs.append(__name__)\nEARLY = {me!r}\ngate.both_inside.wait(20)\n"
            f"import {other} as peer\nDONE = 'saw ' + peer.EARLY\n")
    sys.path.insert(0, tmp)
    threads = [threading.Thread(target=use, args=(n,), daemon=True) for n in ("north", "south")]
    for t in threads:
        t.start()
    for t in threads:
        t.join(20)
    print("stuck:", sum(t.is_alive() for t in threads))
    print("results:", sorted(results.items()))
    print("bodies run:", sorted(gate.runs))
    north, south = sys.modules["north"], sys.modules["south"]
    print("linked:", north.peer is south, south.peer is north)
