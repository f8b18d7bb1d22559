"""The host's own Python library, which every script can import."""

from .rates import quote

__all__ = ["quote"]
