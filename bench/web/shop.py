"""A small Flask application that answers in JSON."""

from typing import Any

import flask  # type: ignore[import-not-found]

app = flask.Flask(__name__)


@app.get("/items/<int:number>")  # type: ignore[untyped-decorator]
def item(number: int) -> Any:
    return flask.jsonify(id=number, name=f"item {number}", tags=["new", "sale"], page=flask.request.args.get("page"))
