"""The terminal-independent CRT layer. It knows nothing of the games."""

from .describe.description import Description
from .describe.library import find
from .draw.frame import Frame
from .draw.planner import update
from .draw.style import Style
from .errors import CrtError, LineError
from .input.keys import Click
from .links.line import Line
from .opening.terminals import open_console, open_serial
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
