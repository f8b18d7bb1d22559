"""A registration belongs to a descriptor and its open file, and lasts as long as the file."""

import errno
import os
import select
import socket
import threading


def outcome(call, *args):
    try:
        return call(*args)
    except OSError as error:
        return errno.errorcode[error.errno]


with select.epoll() as epoll:
    near, far = socket.socketpair()
    first = near.detach()
    second = os.dup(first)
    labels = {first: "first", second: "second"}

    def ready(timeout=0):
        return sorted((labels[fd], events) for fd, events in epoll.poll(timeout))

    epoll.register(first, select.EPOLLIN)
    epoll.register(second, select.EPOLLOUT | select.EPOLLONESHOT)
    print(ready(), ready())
    print(outcome(epoll.register, first), outcome(epoll.modify, far, 0), outcome(epoll.register, epoll))
    threading.Thread(target=far.send, args=[b"x"]).start()
    print(ready(None))
    epoll.modify(first, select.EPOLLIN | select.EPOLLET)
    print(ready(), ready())
    epoll.modify(first, select.EPOLLIN)
    os.close(first)
    print(ready(), outcome(epoll.unregister, first))
    os.read(second, 1)
    os.close(second)
    print(ready(), far.recv(1))
    labels[far.fileno()] = "far"
    threading.Thread(target=epoll.register, args=[far, select.EPOLLRDHUP]).start()
    print(ready(None))
    far.close()
    with open(__file__) as file:
        print(outcome(epoll.register, file))
