"""Python's files over Go's readers and writers."""

import io

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Buffer
    from typing import Protocol

    class RawFile(Protocol):
        def read(self, size: int, /) -> bytes: ...
        def write(self, data: Buffer, /) -> int: ...
        def close(self) -> None: ...


class GoFile(io.RawIOBase):
    """Writes are not buffered, and text is written as UTF-8."""

    def __init__(self, raw: RawFile, reads: bool, writes: bool) -> None:
        self._raw, self._reads, self._writes = raw, reads, writes

    def readable(self) -> bool:
        return self._reads

    def writable(self) -> bool:
        return self._writes

    def readinto(self, buffer: Buffer, /) -> int:
        with memoryview(buffer) as whole, whole.cast("B") as view:
            data = self._raw.read(len(view))
            view[: len(data)] = data
        return len(data)

    def write(self, data: Buffer | str, /) -> int:
        if isinstance(data, str):
            self._raw.write(data.encode())
            return len(data)
        return self._raw.write(data)

    def close(self) -> None:
        try:
            self._raw.close()
        finally:
            super().close()


class GoReaderWriter(io.BufferedReader):
    raw: GoFile

    def writable(self) -> bool:
        return True

    def write(self, data: Buffer | str, /) -> int:
        return self.raw.write(data)


def open_raw(raw: RawFile, reads: bool, writes: bool) -> io.IOBase:
    file = GoFile(raw, reads, writes)
    if not reads:
        return file
    return (GoReaderWriter if writes else io.BufferedReader)(file, 32 << 10)
