"""The shop's \"tools\""""

from builtins import dict as _dict, list as _list
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any, BinaryIO, NotRequired, Protocol, Required, TypeVar, TypedDict, Unpack, overload

_T = TypeVar("_T", covariant=True)

class Stream(Iterator[_T], AsyncIterator[_T], Protocol):
    def close(self) -> None: ...
    async def aclose(self) -> None: ...

class Query(TypedDict, total=False):
    text: Required[str]
    within: timedelta
    hosts: Mapping[str, bytes]

class PagePurchase(TypedDict):
    items: _list[Purchase]
    list: Any

class Purchase(TypedDict):
    id: int
    lines: _list[PurchaseLines]
    parent: Purchase | None
    placed: datetime
    note: NotRequired[str]

class PurchaseLines(TypedDict):
    sku: str

Headers = TypedDict("Headers", {
    "from": str,
    "content-type": str,
})

class Error(Exception):
    """Any of ours."""

class Missing(LookupError): ...

class Gone(Missing): ...

class OverQuota(Error):
    used: int
    allowed: int

class Cart:
    async def add(self, price: int, count: int) -> Cart:
        """Adds."""
    def each(self, arg1: Callable[[Cart], object], /) -> None: ...
    def empty_all(self, /) -> None: ...
    def fail(self, /) -> None: ...
    def import_(self, arg1: Cart, /) -> None: ...
    def split(self, /) -> _list[Cart]: ...
    def total(self, /) -> int: ...

class Cart2:
    def total(self, /) -> int: ...

cart: Cart
guest: Cart2
LIMIT: int
NOTHING: None
# None: int

async def afail(arg1: int, /) -> None: ...

@overload
def dict(**fields: Unpack[Query]) -> _dict[tuple[int, ...], _list[Any]]: ...
@overload
def dict(arg1: Query, /) -> _dict[tuple[int, ...], _list[Any]]: ...

def fail(arg1: int, /) -> None: ...

async def find(city: str, scale: float = 1.0, tags: Sequence[str] | None = None, *ids: int) -> PagePurchase:
    """Finds orders.

    It takes \"\"\" and C:\\new as text."""

def maker() -> Callable[[int], None]: ...

def open() -> tuple[BinaryIO, Stream[complex]]: ...

# def pass() -> None: ...

async def retry(arg1: Callable[[], int | Awaitable[int]], arg2: Callable[[], object], /) -> None: ...

def rows(arg1: Cart, arg2: Callable[[Purchase], bool], /) -> Stream[Purchase]: ...

def search(limit: int, **fields: Unpack[Query]) -> tuple[Headers, bool]: ...
