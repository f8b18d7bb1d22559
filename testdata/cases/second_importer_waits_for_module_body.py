"""Threads that import a module mid-initialisation wait for it, and its body runs once."""
import pathlib
import sys
import tempfile
import threading
import types

gate = sys.modules["gate"] = types.ModuleType("gate")
gate.entered, gate.release, gate.runs = threading.Event(), threading.Event(), []
seen = {}

def use(label):
    import heavy
    seen[label] = getattr(heavy, "READY", "missing")

with tempfile.TemporaryDirectory() as tmp:
    pathlib.Path(tmp, "heavy.py").write_text(
        "import gate\ngate.runs.append(1)\ngate.entered.set()\ngate.release.wait(20)\nREADY = 'yes'\n")
    pathlib.Path(tmp, "light.py").write_text("READY = 'yes'\n")
    sys.path.insert(0, tmp)
    threads = [threading.Thread(target=use, args=(n,)) for n in range(4)]
    threads[0].start()
    gate.entered.wait(20)
    for t in threads[1:]:
        t.start()
    import light
    print("unrelated import goes ahead:", light.READY)
    threads[-1].join(0.2)  # must time out: the body is still held at the gate
    print("finished before release:", len(seen))
    gate.release.set()
    for t in threads:
        t.join(20)
    print("seen:", sorted(seen.items()))
    print("body runs:", len(gate.runs))
