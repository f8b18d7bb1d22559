import importlib
import threading

_lock = threading.Lock()


def load(name: str) -> object:
    module = importlib.import_module(name)
    with _lock:
        return module
