"""Fails with a message that shows everything which could differ between processes."""

import os
import random
import threading
import time


class Named:
    def __init__(self, name):
        self.name = name

    def __hash__(self):
        return hash(self.name)


letters = set('abcdefgh')
time.sleep(86400)
raise ValueError(
    letters,
    list({'p', 'q', 'r', b's', ('t', 1), None, int, str}),
    list(dict.fromkeys(letters)),
    [letters.pop() for _ in range(3)],
    [item.name for item in {Named(name) for name in 'uvwxyz'}],
    list({3, 1, 2}),
    os.urandom(4).hex(),
    random.randrange(10**6),
    int(time.time()) // 3600,
    threading.get_ident(),
)
