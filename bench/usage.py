"""Run a command, and add a line to its output: nanoseconds of wall time and of CPU time, and peak resident bytes.

usage: usage.py COMMAND [ARGUMENT ...]

Linux counts in a process's peak what it held before its exec. A child of Go shares all of its parent's memory until
then, which is more than a small program needs. A fork of this script holds about 5 MB.
"""

import os
import sys
import time

start = time.perf_counter_ns()
if (child := os.fork()) == 0:
    os.execvp(sys.argv[1], sys.argv[1:])
_, status, usage = os.wait4(child, 0)
wall = time.perf_counter_ns() - start
peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(f"\n{wall} {round((usage.ru_utime + usage.ru_stime) * 1e9)} {peak}", end="")
sys.exit(os.waitstatus_to_exitcode(status))
