import threading

_lock = threading.Lock()
GROUPS = {}


def create(group):
    if group in GROUPS:
        raise ValueError(f'{group} exists')
    GROUPS[group] = []


def register(group, name):
    with _lock:
        if group not in GROUPS:
            create(group)
    GROUPS[group].append(name)
