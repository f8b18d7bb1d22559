import threading
import time

ready, stop = threading.Event(), threading.Event()


def work():
    import codec_table

    time.sleep(60)
    ready.set()
    stop.wait()


threading.Thread(target=work, daemon=True).start()
assert ready.wait(3600)
