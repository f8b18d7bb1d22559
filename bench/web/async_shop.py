"""A small Starlette application that answers in JSON."""

from typing import Any

from starlette.applications import Starlette  # type: ignore[import-not-found]
from starlette.responses import JSONResponse  # type: ignore[import-not-found]
from starlette.routing import Route  # type: ignore[import-not-found]


async def item(request: Any) -> Any:
    number = request.path_params["number"]
    page = request.query_params.get("page")
    return JSONResponse({"id": number, "name": f"item {number}", "tags": ["new", "sale"], "page": page})


app = Starlette(routes=[Route("/items/{number:int}", item)])
