"""Mocks that stand in for modules. Each attribute is a class to call, subclass, subscript or decorate with."""

import sys
from importlib.machinery import ModuleSpec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import ModuleType


def mock_attribute(owner: object, name: str) -> type:
    if name.startswith("__") and name.endswith("__"):
        raise AttributeError(name)
    bases = (Mock, Exception) if name.endswith(("Error", "Exception", "Warning")) else (Mock,)
    made = MockClass(name, bases, {"is_mock": True})
    setattr(owner, name, made)
    return made


class Agreeable:
    def __iter__(self) -> Iterator[object]:
        return iter(())

    def __getitem__(self, _: object) -> object:
        return self

    def __lt__(self, _: object) -> bool:
        return False

    def __gt__(self, _: object) -> bool:
        return True

    def __index__(self) -> int:
        return 1

    __le__, __ge__ = __lt__, __gt__
    __or__ = __ror__ = __and__ = __add__ = __radd__ = __sub__ = __mul__ = __rmul__ = __truediv__ = __getitem__


class MockClass(Agreeable, type):  # type: ignore[misc]
    def __getattr__(cls, name: str) -> type:
        if "is_mock" not in vars(cls):  # the program's own subclass
            raise AttributeError(name)
        return mock_attribute(cls, name)

    def __call__(cls, *args: object, **kwargs: object) -> object:
        if "is_mock" in vars(cls) and not issubclass(cls, Exception) and is_decorating(args, kwargs):
            return args[0]
        return super().__call__(*args, **kwargs)


def is_decorating(args: tuple[object, ...], kwargs: dict[str, object]) -> bool:
    return len(args) == 1 and not kwargs and isinstance(args[0], type | type(is_decorating))


class Mock(Agreeable, metaclass=MockClass):
    def __init__(self, *args: object, **kwargs: object) -> None:
        pass

    def __init_subclass__(cls, **kwargs: object) -> None:
        pass

    def __getattr__(self, name: str) -> type:
        return mock_attribute(self, name)

    def __call__(self, *args: object, **kwargs: object) -> object:
        return args[0] if is_decorating(args, kwargs) else Mock()

    def __enter__(self) -> object:
        return self

    def __exit__(self, *_: object) -> None:
        pass


class MockFinder:
    def __init__(self, name: str) -> None:
        self.name = name

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name == self.name or name.startswith(self.name + "."):
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        pass

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update(__getattr__=lambda name: mock_attribute(module, name), __all__=[], __version__="9999.0.0")


def stand_in_for(name: str) -> None:
    sys.meta_path.insert(0, MockFinder(name))
