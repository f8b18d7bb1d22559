"""Force one order of two imports with events, and print the exceptions that they raise.

usage: force_order.py FOLDER FIRST FILE LINE SECOND

One thread imports FIRST, and stops before the line of FILE whose text is LINE. Another then imports SECOND,
until it ends or waits for a module's lock. Then both go on. Nothing in the import system is replaced.
"""

import _thread
import sys

folder, first, stop_file, stop_line, second = sys.argv[1:]
sys.path.insert(0, folder)
sys.dont_write_bytecode = True


class Event:
    """A one-time event that imports nothing, so that every module is left for the threads."""

    def __init__(self):
        self.lock = _thread.allocate_lock()
        self.lock.acquire()
        self.is_set = False

    def set(self):
        if not self.is_set:
            self.is_set = True
            self.lock.release()

    def wait(self):
        if not self.lock.acquire(timeout=60):
            raise SystemExit("the order could not be forced")


first_has_stopped, second_has_stopped = Event(), Event()


def stop_first(frame, event, arg):
    if first_has_stopped.is_set or not frame.f_code.co_filename.endswith(stop_file):
        return None
    if event == "line":
        with open(frame.f_code.co_filename, encoding="utf-8") as file:
            text = file.readlines()[frame.f_lineno - 1]
        if text.strip() == stop_line:
            first_has_stopped.set()
            second_has_stopped.wait()
    return stop_first


def watch_second(frame, event, arg):
    # The lock calls wakeup.acquire only once it has decided to wait.
    if event == "c_call" and frame.f_code.co_qualname == "_ModuleLock.acquire" and arg.__name__ == "acquire":
        second_has_stopped.set()


def run(module, install, hook, ended):
    install(hook)
    try:
        __import__(module)
    except Exception as error:
        print(f"{type(error).__name__}: {error}")
    ended.set()


first_thread = _thread.start_joinable_thread(lambda: run(first, sys.settrace, stop_first, Event()))
first_has_stopped.wait()
second_thread = _thread.start_joinable_thread(lambda: run(second, sys.setprofile, watch_second, second_has_stopped))
first_thread.join()
second_thread.join()
