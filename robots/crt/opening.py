"""Opening a terminal. Each back end, and its library, is imported only when it is used."""

from collections.abc import Callable
from dataclasses import replace

from .describe.description import Description
from .input.decoder import needs_xon_xoff
from .links.line import Line
from .terminal import Terminal


def open_console(
    description: Description | None = None, line: Line | None = None, *, absolute: bool = False
) -> Terminal:
    """The terminal that started the program. A `line` states its rate and flow control."""
    from .links.console import ConsoleLink, describe_console

    description = description or describe_console()
    link = ConsoleLink(line and _suited(line, description), emulator=description.emulator)
    return Terminal(link, description, absolute=absolute)


def open_serial(
    description: Description,
    line: Line,
    *,
    absolute: bool = False,
    reconnect: Callable[[str], None] | None = None,
) -> Terminal:
    """A terminal on a port. With `reconnect`, a lost line is reported to it and waited for."""
    from .links.serial_line import ReconnectingLink, open_line

    line = _suited(line, description)
    link = ReconnectingLink(line, reconnect) if reconnect else open_line(line)
    return Terminal(link, description, absolute=absolute)


def _suited(line: Line, description: Description) -> Line:
    """Where an arrow key sends ^S or ^Q, those cannot also be flow control."""
    clash = line.flow == "xonxoff" and needs_xon_xoff(description)
    return replace(line, flow="none") if clash else line
