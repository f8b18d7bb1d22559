"""Edit distance, by a C kernel where WebAssembly can be imported, and otherwise in Python."""

try:
    from ._wrapper import distance
except ModuleNotFoundError:  # the kernel is not built, or the program cannot load it
    from ._fallback import distance

__all__ = ["distance"]
