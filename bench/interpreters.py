"""Measure CPython's subinterpreters, and print one number.

usage: interpreters.py lifecycle STATEMENT COUNT   seconds to create one, run the statement and close it
       interpreters.py idle STATEMENT COUNT        resident bytes of an idle one that has run the statement
       interpreters.py call COUNT                  seconds for a call of a trivial function
"""

import os
import subprocess
import sys
import time
from concurrent import interpreters


def lifecycle(statement: str, count: int) -> float:
    start = time.perf_counter()
    for _ in range(count):
        interpreter = interpreters.create()
        interpreter.exec(statement)
        interpreter.close()
    return (time.perf_counter() - start) / count


def resident_bytes() -> int:
    return 1024 * int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(os.getpid())]))


def idle(statement: str, count: int) -> float:
    def start() -> interpreters.Interpreter:
        interpreter = interpreters.create()
        interpreter.exec(statement)
        return interpreter

    live = [start()]  # which loads what all share
    before = resident_bytes()
    live += [start() for _ in range(count)]
    size = (resident_bytes() - before) / count
    for interpreter in live:
        interpreter.close()
    return size


def trivial(n: int) -> int:
    return n


def call(count: int) -> float:
    interpreter = interpreters.create()
    interpreter.call(trivial, 0)
    start = time.perf_counter()
    for n in range(count):
        interpreter.call(trivial, n)
    seconds = (time.perf_counter() - start) / count
    interpreter.close()
    return seconds


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["lifecycle", statement, count]:
            print(lifecycle(statement, int(count)))
        case ["idle", statement, count]:
            print(idle(statement, int(count)))
        case ["call", count]:
            print(call(int(count)))
        case _:
            sys.exit(__doc__)
