"""Asking for a port and its settings."""

from dataclasses import replace
from functools import partial

from robots.crt import CrtError, Line
from robots.crt.links.serial_line import available_ports, check_port

from .talk import Back, Talk

_PORT = (
    "A number from the list, a device, a URL such as socket://HOST:PORT, or CONSOLE for the "
    "terminal that starts the game."
)
_SETTINGS = (
    ("baud", "Baud rate", "The terminal's own rate, such as 1200 or 9600."),
    ("framing", "Framing", "Data bits, parity and stop bits, such as 8N1 or 7E1."),
    ("flow", "Flow control", "XONXOFF, RTSCTS or NONE. Without it, delays are filled in full."),
)


def ask_line(talk: Talk, present: Line | None) -> Line | None:
    """The line that the terminal is on; None for the console."""
    ports = available_ports()
    for number, (device, about) in enumerate(ports, 1):
        talk.say(f"{number:2} {device}  {'' if about == 'n/a' else about}")
    if not ports:
        talk.say("No serial ports were found.")
    line = present or Line()

    def take_port(text: str) -> str:
        listed = {str(n): device for n, (device, _) in enumerate(ports, 1)}
        listed |= {device.lower(): device for device, _ in ports}  # for a keyboard of capitals
        port = listed.get(text.lower(), text) or line.port or "console"
        if port.lower() == "console":
            return ""
        if not talk.wire:  # or it is open already, for this dialogue
            check_port(port)
        return port

    at = -1
    while at < len(_SETTINGS):
        if at < 0:
            line = replace(line, port=talk.ask("Port", _PORT, take_port, line.port or "console"))
            if not line.port:
                return None
        else:
            name, question, explanation = _SETTINGS[at]
            try:
                line = talk.ask(
                    question, explanation, partial(_changed, line, name), str(getattr(line, name))
                )
            except Back:
                at -= 2
        at += 1
    return line


def _changed(line: Line, name: str, text: str) -> Line:
    if not text:
        return line
    if name == "framing":
        return replace(line, framing=text)
    if name == "flow":
        return replace(line, flow=text)
    if not text.isdecimal():
        raise CrtError("Give a number, such as 9600")
    return replace(line, baud=int(text[:9]))
