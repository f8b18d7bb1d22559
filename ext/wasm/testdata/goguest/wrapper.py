"""Passes strings to the Go guest."""

import goguest


def ask(function, argument=""):
    data = argument.encode()
    text = memoryview(goguest.memory)[goguest.text_address() :]
    text[: len(data)] = data
    return bytes(text[: function(len(data))]).decode()
