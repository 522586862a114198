"""The terminal-independent CRT layer. It knows nothing of the games."""

from .description import Description
from .errors import CrtError, LineError
from .frame import Frame, Style
from .keys import Click
from .library import find
from .link import Line
from .opening import open_console, open_serial
from .planner import update
from .terminal import Terminal

__all__ = [
    "Click",
    "CrtError",
    "Description",
    "Frame",
    "Line",
    "LineError",
    "Style",
    "Terminal",
    "find",
    "open_console",
    "open_serial",
    "update",
]
