"""What a user asks for, and resolving it to a line and a description."""

import argparse
import contextlib
import os
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, Self

from ..describe.description import Description
from ..describe.library import find_file
from ..errors import CrtError, LineError, suggest
from ..links.host import system
from ..links.line import Line
from ..pacer import flow_for
from ..stored import settings
from ..stored.folders import terminals_folder
from ..stored.settings import SavedLine
from .command import note


class LineRequest(NamedTuple):
    """The line and the terminal that a user asked for. Each field is the option of its name.

    What is None comes from the saved line, or else from the description or the defaults.
    """

    port: str | SavedLine | None = None
    baud: int | None = None
    framing: str | None = None
    flow: str | None = None
    serial: bool = False
    terminal: str | Description | None = None
    emulate: str | Description | None = None
    phosphor: str | None = None
    absolute: bool = False
    reconnect: bool | Callable[[str], None] = False  # A function gets the messages, not stderr.
    force: bool = False  # The port is meant, even if it looks like a mistyped name.

    @classmethod
    def from_args(cls, args: argparse.Namespace) -> Self:
        return cls(**{name: value for name, value in vars(args).items() if name in cls._fields})

    @property
    def has_port(self) -> bool:
        return self.port is not None or self.serial

    @property
    def has_settings(self) -> bool:
        return (self.baud, self.framing, self.flow) != (None, None, None)

    def applied_to(self, line: Line) -> Line:
        """The line with the rate, the framing and the flow control that were asked for."""
        given = {name: getattr(self, name) for name in ("baud", "framing", "flow")}
        return replace(line, **{name: value for name, value in given.items() if value is not None})


def resolve(request: LineRequest, description: Description) -> Line:
    """The line to open for this terminal. Its port is empty if none was asked for."""
    line = stated_line(request, description)
    return replace(line, flow=flow_for(description, line))


def stated_line(request: LineRequest, description: Description | None = None) -> Line:
    """The part of `resolve` that CONFIG can do while the terminal may still change.

    The flow control is left unstated where it is for the terminal's description to decide.
    """
    port = request.port if isinstance(request.port, str) else ""
    saved = saved_line(request)
    if saved is None:
        if request.port == "":
            raise CrtError(f"--port is empty; name a device such as {system.EXAMPLE_PORT}")
        if not request.force:
            _refuse_mistyped_line(port)
        return request.applied_to(Line(port))
    line = saved.line
    if port and not saved.is_named(port):
        line = replace(line, port=port)  # It is the same device, perhaps by another name.
    if description and description.name != saved.terminal and _has_default_flow(saved):
        line = Line(line.port, line.baud, line.framing)  # This leaves the flow control unstated.
    return request.applied_to(line)


def _has_default_flow(saved: SavedLine) -> bool:
    """Whether its flow control may be only its terminal's default, and not the user's choice."""
    with contextlib.suppress(CrtError):  # That terminal may be gone.
        if saved.line.flow == "none" and saved.terminal:
            return settings.find_terminal(saved.terminal).default_flow == "none"
    return saved.line.flow == "xonxoff"


def saved_line(request: LineRequest) -> SavedLine | None:
    """The saved line that --port or --serial means, if there is one."""
    if isinstance(request.port, SavedLine):
        return request.port
    if request.port:
        return settings.load().find_line(request.port)
    if not request.serial:
        return None
    if not (lines := settings.load().lines):
        raise CrtError("no line is saved; run: cpm-robots-config use NAME --port DEVICE")
    return lines[-1]


def _refuse_mistyped_line(port: str) -> None:
    """Raise LineError if `port` does not exist and is close to the name of a saved line."""
    if not settings.is_relative(port) or os.path.dirname(port) or os.path.lexists(port):
        return
    if near := suggest(port, [saved.name.lower() for saved in settings.load().lines if saved.name]):
        raise LineError(f"there is no port or saved line {port[:64]}.{near}")


def chosen_terminal(request: LineRequest) -> Description:
    """The terminal that is named, or else the one that is saved for the line or the console."""
    if name := request.terminal or request.emulate:
        return find(name)
    if not request.has_port:
        return settings.console_terminal()
    saved = saved_line(request)
    if saved and saved.terminal:
        return settings.find_terminal(saved.terminal)
    stated_line(request)  # A wrong port or setting is reported without the note below.
    note("No terminal is named for this port, so a VT100 is assumed; --terminal names another.")
    if saved:
        note(f"To choose one for good: {use_command(saved)}")
    return settings.find_terminal(settings.ASSUMED_TERMINAL)


def find(name: str | os.PathLike[str] | Description) -> Description:
    """The description of a name or a path: the user's own, a bundled one, or the system's.

    If it is a saved line's name, the error suggests --port.
    """
    if isinstance(name, Description):
        return name
    if not isinstance(name, str | os.PathLike):
        raise wrong_type("description", name, 'a Description or a name such as "vt100"')
    try:
        return settings.find_terminal(os.fspath(name))
    except CrtError:
        if (saved := saved_line_named(os.fspath(name))) is None:
            raise
    its = f", or {saved.terminal} for its terminal" if saved.terminal else ""
    raise CrtError(f"{saved.name} is a saved line, not a terminal; give --port {saved.name}{its}")


def saved_line_named(name: str) -> SavedLine | None:
    """The saved line with this name, unless there is also a terminal with the name."""
    if find_file(name, [terminals_folder()]):
        return None
    try:
        settings.find_terminal(name)
    except CrtError:
        return next((saved for saved in settings.load().lines if saved.is_named(name)), None)
    return None


def use_command(saved: SavedLine) -> str:
    """The CONFIG command that chooses a terminal for a saved line."""
    return f"cpm-robots-config use NAME --port {system.quote(saved.label)}"


def wrong_type(argument: str, given: object, wanted: str) -> CrtError:
    return CrtError(f"{argument} must be {wanted}, not {type(given).__name__}")
