"""The menu's page of line settings: the rate, framing, flow control, line ends, DTR and RTS."""

from ..crt import CrtError
from .flags import BY_FLAG, NEWLINES, RETURNS
from .prompts import PromptCancelledError, Prompts
from .session import TerminalSession

_LETTERS = {
    "b": "baud", "f": "framing", "w": "flow", "n": "newline", "e": "return", "d": "dtr", "r": "rts",
}  # fmt: skip
_LAYOUT = """\
B baud {baud:10} F framing {framing:5} W flow {flow}
N newline {newline:7} E Return {return:6}
D DTR {dtr:11} R RTS {rts}"""


def show_line_page(session: TerminalSession, prompts: Prompts) -> None:
    """Show the settings and change those that are chosen, until any other key is pressed."""
    failure: list[str] = []
    while True:
        values = dict.fromkeys(_LETTERS.values(), "-") | _values(session)
        lines = _LAYOUT.format_map(values).splitlines()
        letter = session.ask_key([*failure, *lines, "Return goes back. Change which? "])
        if not (name := _LETTERS.get(letter)):
            return
        failure = []
        try:
            if name in ("baud", "framing") and values[name] == "-":
                raise CrtError(f"this line has no {name} to set")
            if (option := BY_FLAG[f"--{name}"]).label:
                listed = ", ".join(map(str, option.cycle or option.choices))
                value = prompts.ask(option.label + (f" ({listed}):" if listed else ":")).lower()
            else:
                value = "off" if values[name] == "on" else "on"
            if value:
                _change(session, name, value)
        except PromptCancelledError:
            pass
        except CrtError as error:
            failure = [str(error)]


def _values(session: TerminalSession) -> dict[str, str]:
    emulator = session.emulator
    sent = emulator.keyboard.encode_text("\r").decode()
    return session.peer.settings() | {
        "newline": next(name for name, char in NEWLINES.items() if char == emulator.newline),
        "return": next(name for name, text in RETURNS.items() if text == sent),
    }


def _change(session: TerminalSession, name: str, value: str) -> None:
    if name not in ("newline", "return"):
        session.peer.change(name, value)
    elif value not in RETURNS:
        raise CrtError(f"{name} must be one of {', '.join(RETURNS)}")
    elif name == "newline":
        session.emulator.newline = NEWLINES[value]
    else:
        session.emulator.keyboard.return_text = RETURNS[value]
