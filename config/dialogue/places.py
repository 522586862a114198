"""Where the terminal is: here, on a port, or in the emulator."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from robots import settings
from robots.cli.lines import refuse_mistyped_line
from robots.crt import CrtError, Description, Line
from robots.crt.links.serial_line import available_ports, check_port

from ..stored import choices
from .prompter import Back, LinePrompter, Prompter
from .raw_terminal import RawTerminal, Target
from .sharing import shared

_A_PORT = "A number from the list, a device, a saved line's name, a URL such as socket://HOST:PORT"
_PORT = f"{_A_PORT}, or CONSOLE for the terminal that starts the game."
_WHERE = (
    f"HERE is the screen that you are reading. {_A_PORT}, for a terminal on a line. EMULATOR "
    "only shows what the description says; EMULATOR NAME tries it on an emulation of another."
)
_SETTINGS = (
    ("baud", "Baud rate", "The terminal's own rate, such as 1200 or 9600."),
    ("framing", "Framing", "Data bits, parity and stop bits, such as 8N1 or 7E1."),
    ("flow", "Flow control", "XONXOFF, RTSCTS or NONE. Without it, delays are filled in full."),
)


class Place(NamedTuple):
    """With no line and no emulator, it is here."""

    line: Line | None = None
    flow_stated: bool = False  # if not, the flow control follows the terminal
    emulator: bool = False
    emulated: Description | None = None  # by default, the terminal that is being tried
    nowhere: bool = False  # only its file is to be saved

    def line_for(self, terminal: Description | None) -> Line | None:
        if self.line is None or terminal is None or self.flow_stated:
            return self.line
        return replace(self.line, flow=terminal.default_flow)


def on_port(port: str, terminal: Description | None, present: Place | None = None) -> Place:
    """A port, with the settings that it has in this dialogue, or else was saved with."""
    saved = settings.load().find_line(port)
    if saved and saved.is_named(port):
        port = saved.line.port
    if present and present.line and settings.same_port(present.line.port, port):
        return present._replace(line=replace(present.line, port=port))
    if saved is None:
        refuse_mistyped_line(port)
        return Place(Line(port))
    # Any other flow may just have been the default of the terminal that it was saved with.
    stated = saved.line.flow == "rtscts" or terminal is None or terminal.name == saved.terminal
    return Place(replace(saved.line, port=port), stated)


def _offer_ports(prompter: Prompter) -> dict[str, str]:
    """List the ports, and return each under the answers that choose it."""
    ports = {device: "" if about == "n/a" else about for device, about in available_ports()}
    for saved in settings.load().lines:
        device = next((d for d in ports if settings.same_port(d, saved.line.port)), "")
        ports[device or saved.line.port] = f"saved: {saved.name} {saved.terminal}".replace(
            "  ", " "
        )
    for number, (device, about) in enumerate(ports.items(), 1):
        prompter.say(f"{number:2} {device}  {about}")
    if not ports:
        prompter.say("No serial ports were found.")
    numbered = {str(number): device for number, device in enumerate(ports, 1)}
    return numbered | {device.lower(): device for device in ports}  # for a keyboard of capitals


def _checked(prompter: Prompter, place: Place) -> Place:
    if place.line and not prompter.raw_terminal:  # or it is open already, for this dialogue
        check_port(place.line.port)
    return place


def ask_line(prompter: Prompter, present: Place | None, terminal: Description | None) -> Place:
    """Ask for a port, and then for each of its settings."""
    offered = _offer_ports(prompter)
    last = (present and present.line) or settings.load().line
    default = last.port if last else choices.CONSOLE

    def take_port(text: str) -> Place:
        port = offered.get(text.lower(), text) or default
        if port.lower() in (choices.CONSOLE, "here"):
            return Place()
        return _checked(prompter, on_port(port, terminal, present))

    at = -1
    while at < len(_SETTINGS):
        if at < 0:
            present = place = prompter.ask("Port", _PORT, take_port, default)
            if place.line is None:
                break
            default = place.line.port
        else:
            name, question, explanation = _SETTINGS[at]
            now = str(getattr(place.line_for(terminal), name))
            try:
                present = place = prompter.ask(
                    question, explanation, partial(_set, place, name), now
                )
            except Back:
                at -= 2
        at += 1
    return place


def _set(place: Place, name: str, text: str) -> Place:
    if not text or place.line is None:
        return place
    if name == "framing":
        return place._replace(line=replace(place.line, framing=text))
    if name == "flow":
        return place._replace(line=replace(place.line, flow=text), flow_stated=True)
    if not text.isdecimal():
        raise CrtError("Give a number, such as 9600")
    return place._replace(line=replace(place.line, baud=int(text[:9])))


def _set_any(place: Place, text: str) -> Place:
    for word in re.findall(r"[^\s,]+", text):
        name = "baud" if word.isdecimal() else "framing" if word[0].isdecimal() else "flow"
        try:
            place = _set(place, name, word)
        except CrtError as error:
            raise CrtError(f"{word[:20]}: {error}.\nAnswer as in: 1200 7E1 none") from None
    return place


def ask_place(prompter: Prompter, terminal: Description | None, *, to_save: bool = False) -> Place:
    """Ask where the terminal is, and for a port its settings, in one answer each."""
    offered = _offer_ports(prompter)
    warning = choices.console_warning(terminal) if terminal else ""
    its_lines = settings.load().lines_of(terminal.name) if terminal else []
    its_line = its_lines[0] if len(its_lines) == 1 else None
    default = its_line.label if its_line else "" if warning else "here"
    if to_save:
        prompter.say("To save only its file, answer NONE.")

    def take(text: str) -> Place:
        if its_line and not text:
            return _checked(prompter, on_port(its_line.line.port, terminal))
        if to_save and text.lower() == "none":
            return Place(nowhere=True)
        word, _, name = text.partition(" ")
        if word.lower() in ("", "h", "here", choices.CONSOLE):
            return Place()
        if word.lower() in ("e", "emulate", "emulator"):
            emulated = choices.find_terminal(name.strip()) if name else None
            return Place(emulator=True, emulated=emulated)
        if word.lower() in ("p", "port"):
            text = name.strip() or prompter.ask("Port", f"{_A_PORT}.", str)
        return _checked(prompter, on_port(offered.get(text.lower(), text), terminal))

    while True:
        question = "Where is the terminal: here, a port, or emulator"
        place = prompter.ask(question, _WHERE, take, default)
        with contextlib.suppress(Back):
            if line := place.line_for(terminal):
                return prompter.ask(
                    "Rate, framing and flow",
                    "Give any that differ, such as 1200 7E1. Flow is XONXOFF, RTSCTS or NONE.",
                    partial(_set_any, place),
                    f"{line.baud} {line.framing} {line.flow}",
                )
            if place.emulator or place.nowhere or not warning:
                return place
            prompter.say(warning)
            if prompter.confirm("Is it here all the same", "Say yes if TERM is wrong.", "no"):
                return place


@contextlib.contextmanager
def reach(
    prompter: Prompter, place: Place, terminal: Description
) -> Iterator[tuple[Prompter, Target]]:
    """The terminal at `place`, and the dialogue as it goes on there."""
    if prompter.raw_terminal:
        yield prompter, Target(raw_terminal=prompter.raw_terminal)
    elif place.emulator:
        from robots.emulator.link import EmulatedLink

        emulated = place.emulated or terminal
        host = settings.console_terminal()
        with contextlib.closing(
            EmulatedLink(host, emulated, Line(flow=emulated.default_flow))
        ) as link:
            inside = LinePrompter(RawTerminal(link))
            inside.capitals = prompter.capitals
            yield inside, Target(raw_terminal=inside.raw_terminal)
    else:
        with Target(place.line_for(terminal)) as target, shared(prompter, target, terminal) as both:
            yield both, target
