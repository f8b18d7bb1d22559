import json


def app(environ, start_response):
    if environ["PATH_INFO"] == "/fail":
        raise ValueError("on purpose")
    while environ["PATH_INFO"] == "/spin":
        pass
    start_response("200 OK", [("Content-Type", "application/json")])
    return [json.dumps({"path": environ["PATH_INFO"], "items": [1, 2, 3]}).encode()]
