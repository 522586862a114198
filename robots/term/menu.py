"""Passing keys to the peer, and the menu that the escape key opens."""

import argparse
from collections.abc import Callable
from dataclasses import dataclass

from ..crt import CrtError, Description, Frame, LineError
from ..crt.errors import printable
from ..crt.input.keys import Paste, Press
from .keyboard import Keyboard, key_name, letter_of
from .prompts import PromptCancelledError, Prompts
from .session import TerminalSession
from .settings import MODERN, SessionSettings, title_of
from .transfer import PROTOCOLS
from .transfer.actions import FileTransfers
from .transfer.text import TypingDelays, begins_paste, is_text, type_file, type_paste

_DEFAULT_LOG = "term.log"
_DEFAULT_CAPTURE = "term.cap"
_CLOSING_KEYS = ("q", "enter", "escape", "ctrl-c")
_TRANSFER_KEYS = ("t", "u", "d")  # The user may be away when these end.


@dataclass
class EscapeMenu:
    """Reads every key, and sends it to the peer unless it is the escape key or answers the menu."""

    _session: TerminalSession
    _keyboard: Keyboard
    _escape: bytes
    _delays: Callable[[], TypingDelays]  # They depend on the terminal and the rate.
    _args: argparse.Namespace

    def __post_init__(self) -> None:
        session = self._session
        self._prompts = Prompts(session, self._escape)
        self._transfers = FileTransfers(session, self._prompts, self._args.protocol)
        self._settings = SessionSettings(session, self._keyboard, self._prompts, self._args)
        session.on_wanted = self._offer
        # Each action may return a notice to show.
        self._actions: dict[str, Callable[[], str | None]] = {
            "r": session.redraw,
            "b": lambda: _browse_scrollback(session),
            "l": self._toggle_log,
            "c": self._toggle_capture,
            "x": session.reset_emulator,
            "e": self._toggle_echo,
            "p": self._settings.show_page,
            "v": lambda: self._settings.save(self._transfers.protocol),
            "w": self._switch_to_wanted,
            "k": self._send_break,
            "t": lambda: type_file(session, self._prompts, self._delays()),
            "u": self._transfers.send,
            "d": self._transfers.receive,
            "f": self._transfers.choose_protocol,
            "s": lambda: session.send_keys(b"\x13"),
            "g": lambda: session.send_keys(b"\x11"),
        }

    def run(self) -> None:
        """Pass keys on until the user quits. Raises PeerEndedError if the peer ends first."""
        session = self._session
        while True:
            press = session.next_key(passive=True)
            if press.data != self._escape and self._transfers.offer.declines(press):
                continue
            if self._delays().for_pastes and begins_paste(press, session.keys):
                session.show_notice(type_paste(session, press, self._delays()))
                continue
            if press.data != self._escape or isinstance(press.key, Paste):
                self._send(press)
                continue
            session.show_panel(self._lines())
            choice = session.next_key()
            if letter_of(choice) == "q":
                return
            self._run_action(choice)
            session.show_panel([])

    def _send(self, first: Press) -> None:
        """Send a key, and in the same write the rest of any unmarked paste that it begins."""
        session, presses = self._session, [first]
        waiting = session.keys
        if is_text(first) and begins_paste(first, waiting):
            while waiting and is_text(waiting[0]) and waiting[0].data != self._escape:
                presses.append(waiting.popleft())
        codes = {
            each: self._keyboard.translate(each, session.bezel.corner) for each in set(presses)
        }
        session.send_keys(b"".join(codes[press] for press in presses))

    def _lines(self) -> list[str]:
        """The menu's text, which fits 52 columns and reads the same in capitals."""
        log = "stop log" if self._session.log.path else "log"
        capture = "stop capture" if self._session.capture.path else "capture"
        echo = "no echo" if self._session.echo else "echo"
        escape = key_name(self._escape)
        protocol = PROTOCOLS[self._transfers.protocol]
        session, last = self._session, "V save profile"
        if self._args.connect and not self._args.connect.lower().startswith("socket://"):
            last += "  K break"
        if (line := session.display.link.line) and line.flow == "xonxoff":
            last += "  S send ^S  G send ^Q"  # Elsewhere they can be typed.
        wanted = session.guesser.wanted
        return [
            *([f"W switch to {title_of(wanted)}"] if wanted else []),
            f"R redraw     B scroll back  L {log:8}  E {echo}",
            f"T type file  U send file    D receive   F {protocol}",
            f"X reset      C {capture:12} P settings  Q quit",
            last,
            f"{escape} sends {escape}. Return goes back. Which? ",
        ]

    def _run_action(self, choice: Press) -> None:
        session = self._session
        if choice.data == self._escape:
            session.send_keys(self._escape)
        elif action := self._actions.get(letter_of(choice)):
            try:
                notice = action() or ""
                session.show_notice(notice, lasting=letter_of(choice) in _TRANSFER_KEYS)
                if notice and session.peer.ended:  # The final screen has no notices.
                    session.feed(f"\r\n{printable(notice)}\r\n".encode())
            except PromptCancelledError:
                pass
            except LineError:
                raise
            except CrtError as error:
                session.show_notice(str(error))

    def _offer(self, wanted: Description) -> str:
        """Only the menu accepts it, so that no key for the program can."""
        how = (
            f"{key_name(self._escape)} W switches"
            if self._escape
            else f"Use --emulate {wanted.name}"
        )
        return f"The program seems to want {title_of(wanted)}. {how}."

    def _switch_to_wanted(self) -> str | None:
        if not (wanted := self._session.guesser.wanted):
            return None
        return self._settings.emulate(MODERN if wanted.emulator and wanted.ansi else wanted.name)

    def _toggle_log(self) -> str:
        log = self._session.log
        if path := log.path:
            unknown = self._session.emulator.unknown_count
            return log.close() or f"The log is in {path}. Unknown codes: {unknown}."
        path = self._prompts.ask_path("Add to the file", _DEFAULT_LOG)
        log.start(path, beside=self._session.capture)
        return f"Logging to {path}."

    def _toggle_capture(self) -> str:
        capture = self._session.capture
        if path := capture.path:
            return capture.close() or f"The capture is in {path}."
        path = self._prompts.ask_path("Add the bytes to", _DEFAULT_CAPTURE)
        capture.start(path, beside=self._session.log)
        return f"Capturing to {path}."

    def _toggle_echo(self) -> str:
        self._session.echo = not self._session.echo
        return f"Local echo is {'on' if self._session.echo else 'off'}."

    def _send_break(self) -> str:
        link = self._session.peer.link
        if link and link.send_break():
            return "Break sent."
        return "A break needs a port, rfc2217:// or telnet://."


def _browse_scrollback(session: TerminalSession) -> str | None:
    """Page through a snapshot of the scrollback and the screen. The peer runs on meanwhile."""
    screen, past = session.emulator.snapshot(), list(session.emulator.scrollback)
    rows = past + [screen.row(number) for number in range(screen.rows)]
    widest = max(len(row.cells) for row in rows)
    width = min(widest, session.display.size[1])
    if not past and width == widest:
        return "Nothing has scrolled off yet."
    height = min(screen.rows, session.display.size[0])
    page, last = max(1, height - 1), len(rows) - height + 1
    moves = {
        "k": -1, "up": -1, "j": 1, "down": 1, "t": -len(rows), "home": -len(rows),
        "b": -page, "page_up": -page, " ": page, "page_down": page, "end": len(rows),
    }  # fmt: skip
    sideways = {"h": -width, "left": -width, "l": width, "right": width}
    keys = "B/Space page, K/J row, " + ("H/L sideways, " if width < widest else "")
    top, left = max(0, len(past) - page), max(0, -session.bezel.corner[1])
    while True:
        view = Frame(height, width)
        for number, row in enumerate(rows[top : top + height]):
            view.put_cells(number, -left, row)
        rows_back = max(0, len(past) - top)
        key = session.ask_key([f"{rows_back:4} back. {keys}T top, Q leave"], view)
        if key in _CLOSING_KEYS:
            return None
        top = max(0, min(top + moves.get(key, 0), last))
        left = max(0, min(left + sideways.get(key, 0), widest - width))
