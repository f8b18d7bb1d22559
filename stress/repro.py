"""Forces one order of threads on CPython 3.14, as subpy stress found it.

It exits with 1 and shows the failure if that happens, and with 0 if not. A trace function makes the threads
take turns, in an order that the interpreter could have chosen itself. Nothing in the import system is replaced.
"""

import _thread
import os
import sys
import threading
import time

TYPE_CHECKING = False  # it imports so little because any module may be the one under test
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType, FrameType
    from typing import Any, NoReturn


class ImportStep:
    """A thread's nth arrival at a step of importing a module."""

    def __init__(self, step: str, module: str, nth: int) -> None:
        self.event, self.function, self.argument = {
            "acquire module lock": ("call", "acquire", "self"),
            "release module lock": ("call", "release", "self"),
            "released module lock": ("return", "release", "self"),
            "find module": ("call", "_find_spec", "name"),
            "list module": ("call", "_load_unlocked", "spec"),
            "run module": ("call", "exec_module", "module"),
            "finish module": ("return", "exec_module", "module"),
            "bind submodule": ("return", "_load_unlocked", "spec"),
        }[step]
        self.module, self.left = module, nth

    def watches(self, code: CodeType) -> bool:
        return False

    def is_reached(self, frame: FrameType, event: str) -> bool:
        code = frame.f_code
        if event == self.event and code.co_name == self.function and "importlib._bootstrap" in code.co_filename:
            value = frame.f_locals.get(self.argument)
            names = value, *(vars(value).get(key) for key in ("name", "__name__") if hasattr(value, "__dict__"))
            self.left -= self.module in names
        return self.left <= 0


class Instruction:
    """A thread's nth arrival at an instruction. Its line is known by its text, so edits elsewhere do not matter."""

    def __init__(self, when: str, file: str, function: str, line: int, text: str, distance: int, nth: int) -> None:
        self.is_after, self.file, self.function = when == "after", file, function
        self.line, self.text, self.distance, self.left = line, text, distance, nth
        self.offsets: dict[CodeType, int] = {}

    def watches(self, code: CodeType) -> bool:
        if code.co_qualname != self.function:
            return False
        frozen = "<frozen " + self.file.removesuffix(".py").replace("/", ".") + ">"
        return code.co_filename.endswith(self.file) or code.co_filename == frozen

    def offset_in(self, code: CodeType) -> int:
        starts = {line: start for start, _, line in reversed(list(code.co_lines())) if line is not None}
        lines = [self.line]
        if self.text and os.path.isfile(code.co_filename):
            with open(code.co_filename, encoding="utf-8-sig", errors="replace") as file:
                lines = [number for number, text in enumerate(file, 1) if text.strip() == self.text]
        line = min(lines, key=lambda line: abs(line - self.line), default=-1)
        return starts[line] + self.distance if line in starts else -1

    def is_reached(self, frame: FrameType, event: str) -> bool:
        code = frame.f_code
        if self.left <= 0:
            return True
        if event in ("call", "opcode") and self.watches(code):
            if code not in self.offsets:
                self.offsets[code] = self.offset_in(code)
            self.left -= frame.f_lasti == self.offsets[code]
        return self.left <= 0 and not self.is_after


# A thread's number, its name, and how far it runs. The main thread is 1, and the others count on as they start.
type Turn = tuple[int, str, ImportStep | Instruction | str]

# The finding
EXPECTED = ""
SCRIPT = ""
IN_TURN = False
PATH: list[str] = []
SITE_PACKAGES: list[str] = []
PRELOAD: list[str] = []
MODULES: list[str] = []
STUBS: list[str] = []
STUB_SOURCE = ""
TURNS: list[Turn] = []
# The end of the finding

QUIET = 0.25  # seconds without a line of Python, after which a thread is taken to be waiting
PATIENCE = 3.0  # the same, for a thread that was expected to go on
LIMIT = 120.0  # for any one turn


class Player:
    def __init__(self, number: int) -> None:
        self.number, self.events, self.has_ended = number, 0, False
        self.gates = [(i, until) for i, (n, _, until) in enumerate(TURNS) if n == number and not isinstance(until, str)]
        self.ident = 0

    def trace(self, frame: FrameType, event: str, _: object) -> Any:
        self.events += 1
        if event == "call":
            frame.f_trace = self.trace  # without which the next line has no effect
            frame.f_trace_opcodes = any(gate.watches(frame.f_code) for _, gate in self.gates)
        for turn, gate in self.gates:
            if gate.is_reached(frame, event) and turn == stage.turn:
                stage.turn += 1
                break
        while stage.turn < len(TURNS) and TURNS[stage.turn][0] != self.number:
            time.sleep(0.001)
        return self.trace

    def play(self, job: Callable[[], object]) -> None:
        self.ident = _thread.get_ident()
        sys.settrace(self.trace)
        try:
            job()
        except BaseException as error:
            sys.settrace(None)
            if not isinstance(error, SystemExit) or error.code not in (None, 0):
                fail(error)
        finally:
            sys.settrace(None)
            self.has_ended = True


class Stage:
    def __init__(self) -> None:
        self.turn = 0
        self.players = {1: Player(1)}
        self.start_thread = _thread.start_joinable_thread

    def start(self, job: Callable[[], object], **options: Any) -> Any:
        player = self.players[len(self.players) + 1] = Player(len(self.players) + 1)
        return self.start_thread(lambda: player.play(job), **options)

    def watch(self, players: list[Player], quiet: float, is_over: Callable[[], bool]) -> bool:
        """Wait until is_over says so or the players have ended, and return False if they fall silent first."""
        began = heard = time.monotonic()
        events = first = sum(player.events for player in players)
        while not is_over() and not all(player.has_ended for player in players):
            time.sleep(0.001)
            now, latest = time.monotonic(), sum(player.events for player in players)
            if latest != events:
                events, heard = latest, now
            if now - heard > (quiet if events != first else max(quiet, 1)) or now - began > LIMIT:
                return False
        return True

    def direct(self, awaited: list[Player]) -> NoReturn:
        while (turn := self.turn) < len(TURNS):
            number, name, until = TURNS[turn]
            players = [self.players[number]] if number in self.players else []
            self.watch(players, QUIET if until == "waits" else PATIENCE, lambda: self.turn != turn)
            if self.turn == turn:
                if not isinstance(until, str):
                    print(f"[{name}] did not get to the end of turn {turn + 1}, so the order was not forced.")
                self.turn += 1
        if self.watch(awaited, PATIENCE, lambda: False):
            self.watch(list(self.players.values()), QUIET, lambda: False)
            finish("No failure.", 0)
        report(f"These threads have done nothing for {PATIENCE:g} seconds.")
        frames, names = sys._current_frames(), {number: name for number, name, _ in TURNS}
        for player in self.players.values():
            if not player.has_ended and player.ident in frames:
                report(f"[{names.get(player.number, f'thread {player.number}')}]")
                show(frames[player.ident])
        finish("Reproduced a hang.", 1)


def report(text: str) -> None:
    os.write(1, (text + "\n").encode(errors="backslashreplace"))


def show(frame: FrameType | None) -> None:
    """Print a stack with no import, since the import system may be what is stuck."""
    if frame is not None:
        show(frame.f_back)
        if frame.f_code.co_filename != __file__ and "importlib._bootstrap" not in frame.f_code.co_filename:
            report(f'  File "{frame.f_code.co_filename}", line {frame.f_lineno}, in {frame.f_code.co_name}')


def fail(error: BaseException) -> NoReturn:
    sys.settrace(None)
    stage.turn = len(TURNS)
    with finishing:
        report("Traceback (most recent call last):")
        entry = error.__traceback__
        while entry is not None:
            code = entry.tb_frame.f_code
            if code.co_filename != __file__:
                report(f'  File "{code.co_filename}", line {entry.tb_lineno}, in {code.co_name}')
            entry = entry.tb_next
        report(f"{type(error).__name__}: {error}")
        finish("Reproduced.", 1)


def finish(verdict: str, status: int) -> NoReturn:
    with finishing:
        report(f"{verdict} subpy stress found: {EXPECTED}")
        os._exit(status)


def run_script() -> None:
    main = sys.modules["__main__"] = type(sys)("__main__")
    main.__file__ = SCRIPT
    sys.argv = [SCRIPT]
    with open(SCRIPT, "rb") as file:
        exec(compile(file.read(), SCRIPT, "exec"), vars(main))
    threading._shutdown()  # type: ignore[attr-defined]


def importer(names: list[str]) -> Callable[[], object]:
    return lambda: [__import__(name) for name in names]


def main() -> None:
    sys.dont_write_bytecode = True
    sys.path[: 0 if sys.flags.safe_path else 1] = PATH
    for folder in SITE_PACKAGES:
        __import__("site").addsitedir(folder)
    stubs: dict[str, Any] = {}
    exec(STUB_SOURCE, stubs)
    for name in STUBS:
        stubs["stand_in_for"](name)
    for name in PRELOAD:
        try:  # noqa: SIM105
            __import__(name)
        except ImportError:
            pass  # subpy has a few modules of its own
    vars(threading)["_start_joinable_thread"] = stage.start
    threading.excepthook = lambda hook: hook.exc_type is SystemExit or fail(hook.exc_value or hook.exc_type())
    if SCRIPT:
        _thread.start_new_thread(stage.direct, ([stage.players[1]],))
        stage.players[1].play(run_script)
        time.sleep(LIMIT)
    stage.players[1].has_ended = True
    for names in [MODULES] if IN_TURN else [[name] for name in MODULES]:
        stage.start(importer(names))
    stage.direct(list(stage.players.values()))


stage, finishing = Stage(), threading.RLock()
if __name__ == "__main__":
    main()
