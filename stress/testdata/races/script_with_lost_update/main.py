import threading

count = 0


def plus_one(n):
    return n + 1


def bump():
    global count
    count = plus_one(count)


threads = [threading.Thread(target=bump) for _ in range(2)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
assert count == 2, count
