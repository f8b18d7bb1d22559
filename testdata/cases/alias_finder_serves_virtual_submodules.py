"""A plain module can serve virtual submodules through find_spec; find_module-only finders are skipped."""
import importlib.util
import pathlib
import sys
import tempfile
import types


class Obsolete:
    calls = 0
    def find_module(self, name, path=None):
        Obsolete.calls += 1

class Renamed(types.ModuleType):
    TARGETS = {"text_wrap": "textwrap"}
    def __getattr__(self, name):
        if name not in self.TARGETS:
            raise AttributeError(name)
        return __import__(self.TARGETS[name])

class Aliases:
    table = {"bridge.renamed": Renamed("bridge.renamed"), "bridge.renamed.maths": types.ModuleType("maths")}
    def find_spec(self, name, path, target=None):
        if name in self.table:
            print("find_spec:", name, path)
            return importlib.util.spec_from_loader(name, self)
    def is_package(self, name):
        return name == "bridge.renamed"
    def create_module(self, spec):
        return self.table[spec.name]
    def exec_module(self, module):
        module.double = lambda n: 2 * n

with tempfile.TemporaryDirectory() as tmp:
    pathlib.Path(tmp, "bridge.py").write_text("__path__ = []\n")
    sys.path.insert(0, tmp)
    import bridge
    sys.meta_path.insert(0, Obsolete())
    try:
        import bridge.renamed
    except ModuleNotFoundError as exc:
        print(exc, "| find_module calls:", Obsolete.calls)
    sys.meta_path.append(Aliases())
    from bridge.renamed import text_wrap
    from bridge.renamed.maths import double
    print(text_wrap.__name__, double(21), type(bridge.renamed).__name__)
    print("name kept:", bridge.renamed.maths.__name__, "spec:", bridge.renamed.maths.__spec__.name)
