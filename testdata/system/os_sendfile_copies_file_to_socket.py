"""os.sendfile sends part of a file down a socket without moving the file's position."""

import os
import socket

with open("page.html", "wb") as f:
    f.write(b"0123456789")
server, client = socket.socketpair()
with server, client, open("page.html", "rb") as f:
    print(os.sendfile(server.fileno(), f.fileno(), 2, 5), client.recv(20), f.tell())
