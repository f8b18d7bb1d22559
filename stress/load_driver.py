"""What each interpreter of a load test runs in __main__."""

import importlib
import sys
import threading
import time


def modules_under(root: str) -> dict[str, dict[str, object]]:
    """Return the namespaces of the modules that came from a folder, by name."""
    found = {}
    for name, module in sys.modules.copy().items():
        namespace = getattr(module, "__dict__", {})
        places = [namespace.get("__file__"), *getattr(namespace.get("__path__"), "_path", ())]
        if any(str(place).startswith(root + "/") for place in places):
            found[name] = namespace
    return found


def survey(root: str, modules: list[str]) -> list[str]:
    """Import the modules in order, and return the files that they used."""
    for name in modules:
        importlib.import_module(name)
    return sorted({str(namespace.get("__file__")) for namespace in modules_under(root).values()})


def can_import(name: str) -> bool:
    try:
        importlib.import_module(name)
    except ModuleNotFoundError:
        return False
    return True


def load_round(root: str, plans: list[list[str]], new_folder: str, new_module: str) -> dict[str, object]:
    """Forget the modules under root, and have one thread import each plan."""
    nanoseconds: list[int] = []
    errors: list[str] = []
    gate = threading.Barrier(len(plans) + 1)

    def follow(plan: list[str]) -> None:
        gate.wait()
        for name in plan:
            start = time.perf_counter_ns()
            try:
                __import__(name)
            except BaseException as error:
                errors.append(f"import {name}: {type(error).__name__}: {error}")
            else:
                nanoseconds.append(time.perf_counter_ns() - start)

    for name in modules_under(root):
        del sys.modules[name]
    if new_folder not in sys.path:
        sys.path.append(new_folder)
    importlib.invalidate_caches()
    found_new = can_import(new_module)

    # Make the threads race to create the finders, but keep the one that the next round must invalidate.
    for entry in list(sys.path_importer_cache):
        if entry != new_folder:
            del sys.path_importer_cache[entry]
    threads = [threading.Thread(target=follow, args=(plan,)) for plan in plans]
    for thread in threads:
        thread.start()
    gate.wait()
    for thread in threads:
        importlib.invalidate_caches()
        thread.join()
    # List the folder again, or the next round would have nothing to invalidate. An import would hang on a leaked lock.
    if finder := sys.path_importer_cache.get(new_folder):
        finder.find_spec(new_module)

    stamped = [namespace for namespace in modules_under(root).values() if "__subpy_edit__" in namespace]
    return {
        "nanoseconds": nanoseconds,
        "errors": errors,
        "edits": {namespace.get("__file__", ""): namespace["__subpy_edit__"] for namespace in stamped},
        "found_new": found_new,
        "is_quiet": threading.active_count() == 1,
    }


sys.setswitchinterval(1e-4)
