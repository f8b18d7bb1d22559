"""Print the mean seconds that it takes to create an interpreter, run a statement in it and close it."""

import sys
import time
from concurrent import interpreters

statement, count = sys.argv[1], int(sys.argv[2])
start = time.perf_counter()
for _ in range(count):
    interpreter = interpreters.create()
    interpreter.exec(statement)
    interpreter.close()
print((time.perf_counter() - start) / count)
