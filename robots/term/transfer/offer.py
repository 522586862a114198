"""Notices that the peer has started ZMODEM, and offers the transfer to the user."""

import re

from ...crt import CrtError
from ...crt.input.keys import Press
from ..keyboard import key_name
from ..session import TerminalSession
from .programs import find_program
from .progress import CANCEL_KEYS
from .protocol import CANCEL

# A hex header: ZRQINIT (00) from a sender, or ZRINIT (01) from a receiver, as lrzsz sends them.
# Its first three bytes may be ordinary output, and so are shown at once and erased afterwards.
_LEAD = b"**\x18"
_INVITATION = re.compile(rb"(?<=\*\*\x18)B0([01])[0-9a-f]{12}\r{0,2}[\n\x8a]")
_UNFINISHED = re.compile(rb"(?<=\*\*\x18)B(0([01][0-9a-f]{0,12}\r{0,2})?)?\Z")
_ERASE_LEAD = b"\b\b  \b\b"
_BETWEEN_INVITATIONS = bytes(range(ord(" ") + 1)) + b"*"


class ZmodemOffer:
    """Takes invitations out of the peer's output, and shows an offer until text follows one.

    The user agrees through the menu, which no key that is meant for the program opens.
    """

    def __init__(self, session: TerminalSession, escape: bytes) -> None:
        self._session = session
        self._escape = escape
        self._sending: bool | None = None  # what the waiting peer wants of us, if there is one
        self._declined = False
        self._shown = self._held = b""  # the last bytes shown, and an unfinished invitation
        if escape:  # With no menu, nothing could be agreed to.
            session.on_output = self._take

    def stands(self, *, sending: bool) -> bool:
        return self._sending == sending and not self._declined

    def withdraw(self) -> None:
        self._sending, self._declined = None, False
        self._session.show_transfer_offer("")

    def declines(self, press: Press) -> bool:
        """Decline the offer if there is one and this key cancels. Returns whether that was done."""
        if self._sending is None or self._declined or press.data not in CANCEL_KEYS:
            return False
        self._declined = True
        self._session.show_transfer_offer("")
        self._session.peer.write(CANCEL)
        return True

    def _take(self, data: bytes) -> None:
        data, start = self._shown + self._held + data, len(self._shown)
        invitations = list(_INVITATION.finditer(data, start))
        for invitation in invitations:
            self._show(data[start : invitation.start()])
            self._session.feed(_ERASE_LEAD + (b"\r\n" if self._sending is None else b""))
            self._sending, start = invitation[1] == b"1", invitation.end()
        unfinished = _UNFINISHED.search(data, start)
        end = unfinished.start() if unfinished else len(data)
        self._show(data[start:end])
        self._shown, self._held = data[:end][-len(_LEAD) :], data[end:]
        if invitations and self._declined:
            self._session.peer.write(CANCEL)  # sz answers the first with another invitation.
        elif invitations and self._sending is not None:
            self._session.show_transfer_offer(self._wording(sending=self._sending))

    def _show(self, data: bytes) -> None:
        if self._sending is not None:
            text = data.lstrip(_BETWEEN_INVITATIONS)
            # XON ends an invitation, and backspaces end the peer's own cancellation.
            data = data.removesuffix(text).translate(None, b"\x11\b") + text
            if text:  # The peer has given up, or was only showing a file.
                self.withdraw()
        self._session.feed(data)

    def _wording(self, *, sending: bool) -> str:
        try:
            find_program("zmodem", self._session.peer.line, sending=sending)
        except CrtError as error:
            return f"{error}. Esc declines the transfer."
        if sending:
            return f"ZMODEM asks for files. {key_name(self._escape)} U chooses them; Esc declines."
        return f"ZMODEM offers files. {key_name(self._escape)} D receives them; Esc declines."
