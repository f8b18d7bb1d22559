"""Runs one module of CPython's test package, and appends each outcome to a file as a line of JSON.

usage: driver.py MODULE RESULTS [ID...]

Tests that RESULTS already mentions are not run again, so a run can go on after a crash. IDs choose tests.
"""

import importlib
import json
import sys
import time
import traceback
import unittest
from collections.abc import Iterator
from typing import Any

C_TEST_MODULES = """
    _testcapi _testinternalcapi _testlimitedcapi _testclinic _testclinic_limited _testbuffer _testsinglephase
    _testmultiphase _testimportmultiple _ctypes_test _xxtestfuzz xxsubtype xxlimited xxlimited_35
""".split()

# These start children that import the test package, which only PYTHONPATH can find.
CHILDREN_NEED_ENVIRONMENT = {"test_atexit", "test_signal", "test_threading"}


def level_the_field() -> None:
    """Makes CPython too skip the tests of its implementation details, of its C test modules, and of fork."""
    for name in C_TEST_MODULES:
        sys.modules[name] = None  # type: ignore[assignment]
    support: Any = importlib.import_module("test.support")
    support.check_impl_detail = lambda **guards: support._parse_guards(guards)[1]
    support.has_fork_support = False
    support.verbose = 0
    # As root, the tests of these would set the machine's clock.
    for name in ("clock_settime", "clock_settime_ns"):
        vars(time).pop(name, None)
    # No test may download its data.
    support.open_urlresource = unittest.skip("needs the network")(lambda: None)
    if MODULE in ("test_bz2", "test_lzma"):  # 3.14 moved a module that they import
        sys.modules["_compression"] = importlib.import_module("compression._common._streams")
    if MODULE.startswith("test_asyncio."):  # 3.14 has no child watchers, for which their clean-up would ask the policy
        support.maybe_get_event_loop_policy = lambda: None
    if MODULE == "test_asyncio.test_subprocess":
        add_class_without_watcher(importlib.import_module("test." + MODULE))
    if MODULE in CHILDREN_NEED_ENVIRONMENT:
        script_helper: Any = importlib.import_module("test.support.script_helper")
        script_helper.interpreter_requires_environment = lambda: True


def add_class_without_watcher(module: Any) -> None:
    """Lets the tests of subprocesses run on 3.14. Each of the module's own classes sets up a child watcher."""

    def set_up(self: Any) -> None:
        module.test_utils.TestCase.setUp(self)
        self.loop = module.asyncio.new_event_loop()
        self.set_event_loop(self.loop)

    bases = module.SubprocessMixin, module.test_utils.TestCase
    module.SubprocessTests = type("SubprocessTests", bases, {"setUp": set_up, "__module__": module.__name__})


def report(test_id: str, outcome: str, detail: str = "") -> None:
    with open(RESULTS, "a", encoding="ascii") as results:
        results.write(encode({"id": test_id, "outcome": outcome, "detail": detail}) + "\n")


class Result(unittest.TestResult):
    def startTest(self, test: unittest.TestCase) -> None:
        self.report_fixtures()
        report(test.id(), "started")

    def stopTest(self, test: unittest.TestCase) -> None:
        if problems := self.failures + self.errors:
            report(test.id(), "failed", problems[0][1])
        elif self.unexpectedSuccesses:
            report(test.id(), "skipped", "an unexpected success")
        elif reasons := [reason for skipped, reason in self.skipped if skipped is test]:
            report(test.id(), "skipped", reasons[0])
        else:
            report(test.id(), "passed")
        self.failures, self.errors, self.skipped, self.unexpectedSuccesses = [], [], [], []

    def report_fixtures(self) -> None:
        """Reports the class and module fixtures that failed between tests."""
        for fixture, text in self.errors + self.skipped:
            report(fixture.id(), "fixture", text)
        self.errors, self.skipped = [], []


def flatten(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for test in suite:
        if isinstance(test, unittest.TestSuite):
            yield from flatten(test)
        else:
            yield test


def main(module: str, chosen: list[str]) -> None:
    with open(RESULTS, encoding="ascii") as results:
        done = {json.loads(line)["id"] for line in results}
    try:
        level_the_field()
        tests = flatten(unittest.defaultTestLoader.loadTestsFromModule(importlib.import_module("test." + module)))
    except Exception:
        report("import", "fixture", traceback.format_exc())
    else:
        result = Result()
        unittest.TestSuite(t for t in tests if t.id() not in done and (not chosen or t.id() in chosen)).run(result)
        result.report_fixtures()
    report("", "finished")


if __name__ == "__main__":
    # Tests replace these.
    open, encode = open, json.dumps
    _, MODULE, RESULTS, *CHOSEN = sys.argv
    del sys.argv[1:]
    main(MODULE, CHOSEN)
