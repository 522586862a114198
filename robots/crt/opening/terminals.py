"""Opening a terminal. Each back end, and its library, is imported only when it is used."""

import os
from collections.abc import Callable
from dataclasses import replace

from ..describe.description import Description
from ..describe.library import describe_console, find
from ..errors import CrtError
from ..links.line import Line
from ..pacer import flow_for
from ..terminal import Terminal


def open_console(
    description: Description | str | os.PathLike[str] | None = None,
    line: Line | None = None,
    *,
    absolute: bool = False,
) -> Terminal:
    """The terminal that started the program. A `line` states its rate and flow control."""
    from ..links.console import ConsoleLink

    if not isinstance(line, Line | None):
        raise _wrong_type("line", line, "a Line, such as Line(baud=1200)")
    description = describe_console() if description is None else _described(description)
    link = ConsoleLink(line and _suited(line, description), emulator=description.emulator)
    return Terminal(link, description, absolute=absolute)


def open_serial(
    description: Description | str | os.PathLike[str],
    line: Line | str | os.PathLike[str],
    *,
    absolute: bool = False,
    reconnect: Callable[[str], None] | None = None,
) -> Terminal:
    """A terminal on a port. With `reconnect`, a lost line is reported to it and waited for."""
    from ..links.reconnector import open_port

    description = _described(description)
    if isinstance(line, str | os.PathLike):
        line = Line(os.fspath(line))
    if not isinstance(line, Line):
        raise _wrong_type("line", line, "a Line or a port's name")
    if reconnect and not callable(reconnect):
        raise _wrong_type("reconnect", reconnect, "a function that takes messages, such as print")
    link = open_port(_suited(line, description), reconnect)
    return Terminal(link, description, absolute=absolute, reconnect=reconnect)


def _described(given: object) -> Description:
    if isinstance(given, str | os.PathLike):
        return find(os.fspath(given))
    if isinstance(given, Description):
        return given
    raise _wrong_type("description", given, 'a Description or a name such as "vt100"')


def _wrong_type(argument: str, given: object, wanted: str) -> CrtError:
    return CrtError(f"{argument} must be {wanted}, not {type(given).__name__}")


def _suited(line: Line, description: Description) -> Line:
    return replace(line, flow=flow_for(description, line))
