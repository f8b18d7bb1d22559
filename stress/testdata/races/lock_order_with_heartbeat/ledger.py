import threading
import time

accounts, journal = threading.Lock(), threading.Lock()


def beat():
    while True:
        time.sleep(5)


threading.Thread(target=beat, daemon=True).start()
