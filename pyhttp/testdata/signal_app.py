"""An application that sets a signal handler as it is imported, as many do for a graceful shutdown."""
import signal

signal.signal(signal.SIGTERM, lambda number, frame: None)


def app(environ, start):
    start("200 OK", [])
    return [b"hello"]
