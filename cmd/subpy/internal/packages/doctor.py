"""subpy doctor: finds out whether each installed distribution runs, by importing it in a process of its own."""

import ast
import importlib.metadata
import importlib.util
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePath

import _subpy_packages

CORES = _subpy_packages.cores()
TIME_LIMIT = 120  # seconds for one process
# Importing these may run a program, and an application does not need them.
NOT_LIBRARY = set("__main__ benchmarks conftest docs examples scripts setup test testing tests".split())

RUNS, FALLBACK, CORE = "runs", "runs by a fallback", "runs on a built-in core"
PARTLY_BLOCKED, BLOCKED, FAILS = "partly blocked", "blocked", "fails"


@dataclass
class Import:
    """What came of importing a module."""

    module: str
    failure: str | None = None
    blocker: str | None = None  # the compiled file that caused the failure
    refused: list[str] = field(default_factory=list)  # the compiled files that it asked for in vain
    cores: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)  # of all the modules that it asked for


@dataclass
class Verdict:
    kind: str
    reason: str = ""
    cores: list[str] = field(default_factory=list)
    loads_wasm: bool = False

    @property
    def runs(self) -> bool:
        return self.kind in (RUNS, FALLBACK, CORE)


def try_imports(names: list[str], search_first: str = "") -> list[Import]:
    """Import modules in turn. After one that ends its process, the rest get another."""
    done: list[Import] = []
    while rest := names[len(done) :]:
        with tempfile.NamedTemporaryFile("r") as report:
            command = [sys.executable, "-P", "-m", "_subpy_probe", report.name, search_first, *rest]
            null = subprocess.DEVNULL
            try:
                ended = subprocess.run(command, stdin=null, stdout=null, stderr=null, timeout=TIME_LIMIT)
                failure = f"it ended the process with status {ended.returncode}"
            except subprocess.TimeoutExpired:
                failure = f"it did not finish in {TIME_LIMIT} seconds"
            reported = [Import(**ast.literal_eval(line)) for line in report]
        done += reported
        if len(reported) < len(rest):
            done.append(Import(rest[len(reported)], failure))
    return done


def normalized(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def module_name(file: PurePath) -> str | None:
    """Name the module in a file, which is relative to its entry of the path, if that is part of a library."""
    parts = [*file.parent.parts, file.name.partition(".")[0]]
    if parts[-1] == "__init__":
        parts.pop()
    is_library = all(part.isidentifier() and part not in NOT_LIBRARY and not part.startswith("test_") for part in parts)
    return ".".join(parts) if is_library and file.suffix in (".py", ".so", ".wasm") else None


def is_public(module: str) -> bool:
    return not module.startswith("_") and "._" not in module


def listed(files: Iterable[str]) -> str:
    """Name a few files, each from the innermost entry of the path that holds it."""
    entries = sorted(sys.path, key=len, reverse=True)
    names = [next((f.removeprefix(e + "/") for e in entries if f.startswith(e + "/")), f) for f in dict.fromkeys(files)]
    return ", ".join(names[:2]) + (f" and {len(names) - 2} more" if len(names) > 2 else "")


def judge(imports: list[Import], unused: Iterable[str] = ()) -> Verdict:
    """Judge the imports of outermost modules. The unused files are compiled ones that have a source beside them."""
    if failed := next((i for i in imports if i.failure), None):
        if failed.blocker:
            return Verdict(BLOCKED, f"by {listed([failed.blocker])}")
        after = f", after it was refused {listed(failed.refused)}" if failed.refused else ""
        return Verdict(FAILS, f"import {failed.module}: {failed.failure}{after}")
    cores = sorted({core for i in imports for core in i.cores})
    spared = listed([*unused, *(file for i in imports for file in i.refused)])
    wasm = listed(file for i in imports for file in i.files if file.endswith(".wasm"))
    reason = "; ".join(filter(None, [", ".join(cores), wasm and f"with {wasm}", spared and f"without {spared}"]))
    return Verdict(CORE if cores else FALLBACK if spared else RUNS, reason, cores, bool(wasm))


def imports_on_call(source: bytes, package: str) -> Iterator[tuple[str, str]]:
    """Yield each function of a module with what it imports, unless a try statement surrounds the import or a call."""
    tree = ast.parse(source)
    guarded = {
        node
        for guard in ast.walk(tree)
        if isinstance(guard, ast.Try) and guard.handlers
        for statement in guard.body
        for node in ast.walk(statement)
    }
    tried = {node.func.id for node in guarded if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)}
    for function in ast.walk(tree):
        if isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef) and function.name not in tried:
            for node in ast.walk(function):
                if isinstance(node, ast.Import) and node not in guarded:
                    yield from ((function.name, alias.name) for alias in node.names)
                elif isinstance(node, ast.ImportFrom) and node not in guarded:
                    base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
                    yield function.name, base
                    yield from ((function.name, f"{base}.{alias.name}") for alias in node.names)


class Distribution:
    def __init__(self, installed: importlib.metadata.Distribution) -> None:
        self.installed = installed
        self.name, self.version = installed.name, installed.version
        self.files = {str(installed.locate_file(file)): module_name(file) for file in installed.files or ()}
        self.sources = {name for file, name in self.files.items() if name and not file.endswith(".so")}
        self.compiled = {file: name for file, name in self.files.items() if name and file.endswith(".so")}

    def outermost_modules(self) -> list[str]:
        """Those that no other of its modules holds, since a namespace such as google is no module of its own."""
        names = {*self.sources, *self.compiled.values()}
        tops = [n for n in names if not any(n[: dot.start()] in names for dot in re.finditer(r"\.", n))]
        tops = [top for top in tops if not top.startswith(("__editable__", "_editable_impl_"))]
        if not tops:  # an editable install lists no modules, and some installers list no files
            named = (self.installed.read_text("top_level.txt") or "").split()
            tops = [top for top in named if top.isidentifier() and top not in NOT_LIBRARY]
            if not tops and (not self.files or any(file.endswith(".pth") for file in self.files)):
                tops = [normalized(self.name).replace("-", "_")]
        return sorted(list(filter(is_public, tops)) or tops)

    def requirements(self) -> list[str]:
        """Those that it has under any condition."""
        lines = [line for line in self.installed.requires or () if ";" not in line]
        return [normalized(name.group()) for line in lines if (name := re.match(r"[\w.-]+", line))]

    def examine(self) -> Verdict:
        tops = self.outermost_modules()
        if not tops:
            return Verdict(RUNS, "it has no modules")
        imports = try_imports(tops)
        unused = [file for file, name in self.compiled.items() if name in self.sources]
        verdict = judge(imports, unused)
        for file, name in self.compiled.items():
            if name in CORES and not _subpy_packages.stands_in_for(name, self.version):
                releases = f"subpy stands in for {CORES[name][1]}"
                if not verdict.runs:
                    return Verdict(BLOCKED, f"by {listed([file])}: {releases}")
                verdict.reason += f"; this release may need more, since {releases}"
        met = {*unused, *(file for i in imports for file in i.refused)}
        unmet = [file for file, name in self.compiled.items() if file not in met and name not in CORES]
        if verdict.runs and unmet:
            verdict = self.examine_inside(imports, unused, unmet)
        if verdict.runs and (need := self.need_on_call()):
            return Verdict(PARTLY_BLOCKED, f"it imports, but {need}", verdict.cores)
        return verdict

    def need_on_call(self) -> str | None:
        """Describe a function that imports one of the compiled files with no fallback, which no import would show."""
        refused = {name: file for file, name in self.compiled.items() if name not in CORES and name not in self.sources}
        words = {name.rpartition(".")[2].encode() for name in refused}
        for file, module in self.files.items():
            if not (words and module and file.endswith(".py")):
                continue
            package = module if file.endswith("/__init__.py") else module.rpartition(".")[0]
            with suppress(OSError, SyntaxError, ImportError):  # a module that cannot be read cannot be called
                source = Path(file).read_bytes()
                for function, name in imports_on_call(source, package) if any(w in source for w in words) else ():
                    if name in refused:
                        return f"{function} in {module} needs {listed([refused[name]])}"
        return None

    def examine_inside(self, tops: list[Import], unused: list[str], unmet: list[str]) -> Verdict:
        """Find out who needs the compiled files that the outermost modules did not ask for."""
        imports = try_imports(sorted(filter(is_public, self.sources)))
        spared = {file for i in tops + imports if not i.failure for file in i.refused}
        blocked = [i for i in imports if i.blocker in self.compiled]
        # A module that another tries, and does without, is the compiled half of a fallback.
        tried = {self.files.get(file) for i in tops + imports if not i.failure for file in i.files}
        blocked = [i for i in blocked if i.module not in tried]
        files = listed(i.blocker for i in blocked if i.blocker)
        if 2 * len(blocked) >= len(imports) > 0:
            return Verdict(BLOCKED, f"by {files}, which {len(blocked)} of its {len(imports)} public modules need")
        # Files that only refused ones would load are never asked for, so one fallback answers for its folder.
        folders = {os.path.dirname(file) for file in spared}
        if needed := [file for file in unmet if os.path.dirname(file) not in folders]:
            return Verdict(PARTLY_BLOCKED, f"it imports, but has no fallback for {listed(needed)}")
        verdict = judge(tops, [*unused, *unmet])
        if blocked:
            verdict.reason += f"; not {listed(i.module for i in blocked)}"
        return verdict


def find_distributions() -> dict[str, Distribution]:
    found: dict[str, Distribution] = {}
    for installed in importlib.metadata.distributions():
        if installed.read_text("METADATA") or installed.read_text("PKG-INFO") or installed.read_text(""):
            name = normalized(installed.metadata.get("Name") or "")
            if name and name not in found:  # the first on the path hides the others
                found[name] = Distribution(installed)
    return dict(sorted(found.items()))


def examine_all(distributions: dict[str, Distribution]) -> dict[str, Verdict]:
    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        verdicts = dict(zip(distributions, pool.map(Distribution.examine, distributions.values()), strict=True))
    # What a distribution requires, it may import only when it is used.
    pending = [name for name, verdict in verdicts.items() if verdict.kind == BLOCKED]
    for blocked in pending:
        for name, distribution in distributions.items():
            if verdicts[name].runs and blocked in distribution.requirements():
                reason = f"it imports, but requires {blocked}, which is {verdicts[blocked].kind}"
                verdicts[name] = Verdict(PARTLY_BLOCKED, reason, verdicts[name].cores)
                pending.append(name)
    return verdicts


def main(module: str | None = None) -> int:
    distributions = find_distributions()
    if module:
        imports = try_imports([module], os.getcwd())
        asked = set(imports[0].files)
        distributions = {name: d for name, d in distributions.items() if not asked.isdisjoint(d.files)}
    verdicts = examine_all(distributions)
    rows = [(f"{d.name} {d.version}", verdicts[name]) for name, d in distributions.items()]
    if module:
        rows.append((f"import {module}", judge(imports)))
    if not rows:
        print("No distributions are installed.")
    width = max((len(label) for label, _ in rows), default=0)
    for label, verdict in rows:
        separator = " " if verdict.kind == BLOCKED else ": "
        print(f"{label:{width}}  {verdict.kind}{verdict.reason and separator}{verdict.reason}")

    deciding = [verdict for _, verdict in (rows[-1:] if module else rows)]
    if packages := sorted({CORES[core][2] for verdict in deciding for core in verdict.cores}):
        print("\nA Go program needs these for the cores:", *(f'\timport _ "{path}"' for path in packages), sep="\n")
    if any(verdict.loads_wasm for verdict in deciding):
        print(f'\nA Go program needs this for WebAssembly:\n\timport _ "{_subpy_packages.wasm_package()}"')
    return 0 if all(verdict.runs for verdict in deciding) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
