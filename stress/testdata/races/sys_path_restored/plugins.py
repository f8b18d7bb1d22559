import importlib
import os
import sys


def load(folder, name):
    saved = sys.path[:]
    sys.path.insert(0, os.path.join(os.path.dirname(__file__), folder))
    try:
        return importlib.import_module(name)
    finally:
        sys.path[:] = saved
