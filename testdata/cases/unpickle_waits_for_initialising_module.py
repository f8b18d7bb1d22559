"""Unpickling a class from a module another thread is still importing waits for that import."""
import pathlib
import pickle
import sys
import tempfile
import threading
import types

gate = sys.modules["gate"] = types.ModuleType("gate")
gate.entered, gate.release = threading.Event(), threading.Event()
results = []

def load():
    try:
        results.append(pickle.loads(b"cshapes\nSquare\n(I6\ntR.").area())
    except Exception as exc:
        results.append(type(exc).__name__)

with tempfile.TemporaryDirectory() as tmp:
    pathlib.Path(tmp, "shapes.py").write_text("""\
import gate
gate.entered.set()
gate.release.wait(20)
class Square:
    def __init__(self, side):
        self.side = side
    def area(self):
        return self.side ** 2
""")
    sys.path.insert(0, tmp)
    importer = threading.Thread(target=__import__, args=("shapes",))
    importer.start()
    gate.entered.wait(20)
    print("listed, class defined:", "shapes" in sys.modules, "Square" in vars(sys.modules["shapes"]))
    loader = threading.Thread(target=load)
    loader.start()
    loader.join(0.2)  # must time out: the module is still held at the gate
    print("before release:", results)
    gate.release.set()
    importer.join(20)
    loader.join(20)
    print("after release:", results)
