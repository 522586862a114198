"""The one place that knows which operating system this is."""

from . import posix as system

__all__ = ["system"]
