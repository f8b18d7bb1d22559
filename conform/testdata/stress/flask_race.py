"""Two requests may each make a client. Neither Flask's imports nor its own work must hide that."""

import threading

import flask

app = flask.Flask("shop")
client = None
made = []


@app.get("/")
def index():
    global client
    if client is None:
        made.append(1)
        client = object()
    return "ok"


threads = [threading.Thread(target=app.test_client().get, args=["/"]) for _ in range(2)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
assert len(made) == 1
