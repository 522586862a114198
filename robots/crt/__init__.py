"""The terminal-independent CRT layer. It knows nothing of the games."""

from importlib import import_module
from typing import TYPE_CHECKING

# Each name is imported when first used, so that importing the library costs nothing.
_MODULES = {
    "Click": ".input.keys",
    "CrtError": ".errors",
    "Description": ".describe.description",
    "Emulator": ".emulator.emulator",
    "Field": ".widgets.form",
    "Frame": ".draw.frame",
    "Line": ".links.line",
    "LineError": ".errors",
    "Style": ".draw.style",
    "Terminal": ".terminal",
    "add_arguments": ".opening.arguments",
    "find": ".opening.lines",
    "open_console": ".opening.terminals",
    "open_serial": ".opening.terminals",
    "open_terminal": ".opening.terminals",
    "update": ".draw.planner",
}

if TYPE_CHECKING:
    from .describe.description import Description
    from .draw.frame import Frame
    from .draw.planner import update
    from .draw.style import Style
    from .emulator.emulator import Emulator
    from .errors import CrtError, LineError
    from .input.keys import Click
    from .links.line import Line
    from .opening.arguments import add_arguments
    from .opening.lines import find
    from .opening.terminals import open_console, open_serial, open_terminal
    from .terminal import Terminal
    from .widgets.form import Field
else:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_MODULES[name], __name__), name)


__all__ = [
    "Click",
    "CrtError",
    "Description",
    "Emulator",
    "Field",
    "Frame",
    "Line",
    "LineError",
    "Style",
    "Terminal",
    "add_arguments",
    "find",
    "open_console",
    "open_serial",
    "open_terminal",
    "update",
]
