"""A LazyLoader module runs on first attribute access, once, while other threads wait for it."""
import importlib.util
import pathlib
import sys
import tempfile
import threading
import types

gate = sys.modules["gate"] = types.ModuleType("gate")
gate.entered, gate.release, gate.runs = threading.Event(), threading.Event(), []
seen = []

with tempfile.TemporaryDirectory() as tmp:
    pathlib.Path(tmp, "audio.py").write_text(
        "import gate\ngate.runs.append(1)\ngate.entered.set()\ngate.release.wait(20)\nRATE = 44100\nMODE = 'default'\n")
    sys.path.insert(0, tmp)
    spec = importlib.util.find_spec("audio")
    spec.loader = importlib.util.LazyLoader(spec.loader)
    audio = sys.modules["audio"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(audio)
    audio.MODE = "set early"
    print("runs before access:", len(gate.runs), "plain module:", type(audio) is types.ModuleType)

    threads = [threading.Thread(target=lambda: seen.append(getattr(audio, "RATE", "missing"))) for _ in range(3)]
    threads[0].start()
    gate.entered.wait(20)
    for t in threads[1:]:
        t.start()
    threads[-1].join(0.2)  # must time out: the body is still held at the gate
    print("before release:", seen)
    gate.release.set()
    for t in threads:
        t.join(20)
    print("after release:", seen, "runs:", len(gate.runs))
    print("mode:", audio.MODE, "plain module:", type(audio) is types.ModuleType)
