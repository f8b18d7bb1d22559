import socket

pairs = socket.if_nameindex()
print(all(socket.if_nametoindex(name) == index and socket.if_indextoname(index) == name for index, name in pairs))
try:
    socket.if_nametoindex("no-such-if")
except OSError:
    print("unknown name refused")
