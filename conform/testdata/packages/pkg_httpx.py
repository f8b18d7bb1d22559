"""Use httpx with no network: a mock transport, a WSGI application and an ASGI application."""
import asyncio
import gzip

import flask
import httpx
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

def answer(request):
    if request.url.path == "/old":
        return httpx.Response(302, headers={"Location": "/new?q=é".encode(), "Set-Cookie": "seen=1"})
    if request.url.path == "/new":
        return httpx.Response(200, headers={"Content-Encoding": "gzip"}, content=gzip.compress(b"one\ntwo"))
    return httpx.Response(404, json={"cookie": request.headers["Cookie"], "auth": request.headers["Authorization"]})

with httpx.Client(transport=httpx.MockTransport(answer), base_url="http://bücher.test", auth=("ann", "example")) as client:
    response = client.get("/old", follow_redirects=True)
    print(response.url, response.history, list(response.iter_lines()))
    try:
        client.get("/missing").raise_for_status()
    except httpx.HTTPStatusError as error:
        print(error.response, error.response.json())

uploads = flask.Flask(__name__)

@uploads.post("/")
def upload():
    return {"text": flask.request.files["file"].read().decode(), **flask.request.form}

with httpx.Client(transport=httpx.WSGITransport(uploads)) as client:
    print(client.post("http://app.test/", data={"a": "1"}, files={"file": ("a.txt", b"hello")}).json())

async def double(request):
    return JSONResponse(await request.json() * 2)

async def main():
    app = Starlette(routes=[Route("/", double, methods=["POST"])])
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app)) as client:
        print([r.json() for r in await asyncio.gather(*(client.post("http://app.test/", json=n) for n in range(3)))])

asyncio.run(main())
