"""Finding out what terminal a caller has: by telnet, or else by a plain question."""

import contextlib
import textwrap
from collections.abc import Callable

from ..crt import Description, Line, LineError
from ..crt.errors import suggest
from ..crt.input.decoder import Decoder
from ..crt.input.keys import Press
from ..crt.links.host import system
from ..ui.line_editor import LineEditor
from .intake import InputLimiter
from .known import KnownTerminals
from .limits import Limits
from .loop import NEVER, Task
from .station import STOPPING
from .telnet import CallerLink

RATES = (110, 150, 300, 600, 1200, 2400, 4800, 9600, 19200, 38400, 57600, 115200)
_USUAL_TERMINAL = "vt100"
_FIRST_ANSWER_SECONDS, _LAST_ANSWER_SECONDS = 1.0, 4.0  # for a telnet client's answers
_LONGEST_ANSWER = 40
_MOST_ANSWERS = 10
_WIDTH = 38
_WELCOME = f"""
ROBOTS
Name your terminal, and its rate if it
is on a slow line, as in: adm3a 1200
Return alone is {_USUAL_TERMINAL}; ? lists them.
"""
_QUESTION = "Terminal? "


class TerminalNegotiation(Task):
    doing = "naming its terminal"

    def __init__(
        self,
        name: str,
        link: CallerLink,
        limits: Limits,
        known: KnownTerminals,
        greeted: Callable[[Description], None],
        lost: Callable[[str], None],
    ) -> None:
        """It ends by calling `greeted`, with any rate set on the link, or `lost`."""
        self.name, self._link, self._limits, self._known = name, link, limits, known
        self._greeted, self._lost = greeted, lost
        self.heard_at = self._began = system.clock()
        self._input_limiter = InputLimiter(limits.bytes_per_second)
        self._decoder = Decoder(None, modem=False)
        self._asked = False
        self._editor = LineEditor(_LONGEST_ANSWER)
        self._answers = 0

    def turn(self, now: float, readable: bool) -> None:
        try:
            if description := self._listen(now):
                self._greeted(description)
            else:
                self._plan(now)
        except LineError as error:
            self._lost(str(error))

    def _listen(self, now: float) -> Description | None:
        link = self._link
        received = link.receive_raw() if now >= self._input_limiter.ready_at else b""
        data = link.interpret(self._input_limiter.admit(received, now))
        if self._input_limiter.dropped > self._limits.flood_bytes:
            raise LineError("cut off for sending too much")
        if link.terminal and not self._editor.text and (found := self._known.find(link.terminal)):
            return found
        patience = _LAST_ANSWER_SECONDS if link.speaks_telnet else _FIRST_ANSWER_SECONDS
        settled = data or link.terminal is not None or link.refuses_its_type
        if not self._asked and (settled or now >= self._began + patience):
            self._asked = True
            self._say(_WELCOME + _QUESTION)
        for event in self._decoder.feed(data, now):
            if isinstance(event, Press) and isinstance(event.key, str):
                self.heard_at = now
                if found := self._press(event.key):
                    return found
        return None

    def _plan(self, now: float) -> None:
        last = self._began + self._limits.greeting_seconds
        if now >= last:
            self._say("\nNo answer. Goodbye.\n")
            raise LineError("named no terminal")
        listening = now >= self._input_limiter.ready_at
        self.readers = self._link.descriptors() if listening else ()
        looks = (self._began + wait for wait in (_FIRST_ANSWER_SECONDS, _LAST_ANSWER_SECONDS))
        self.due = min(
            last,
            next((look for look in looks if look > now), NEVER),
            NEVER if listening else self._input_limiter.ready_at,
            self._decoder.deadline() or NEVER,
            now + _FIRST_ANSWER_SECONDS if self._link.held() else NEVER,
        )

    def _say(self, text: str) -> None:
        self._link.write(text.replace("\n", "\r\n").encode("ascii", "replace"))

    def _press(self, key: str) -> Description | None:
        if key in ("ctrl-c", "ctrl-d"):
            raise LineError("left")
        if key == "enter":
            return self._take(self._editor.take())
        before = self._editor.text
        self._editor.press(key)
        self._say(self._editor.echo_since(before))
        return None

    def _take(self, answer: str) -> Description | None:
        words = answer.lower().replace(",", " ").removesuffix("baud").split()
        whole = self._known.has(" ".join(words))  # The name may end in a number, as "wyse 50".
        rate = int(words.pop()) if words and words[-1].isdecimal() and not whole else None
        name = " ".join(words) or _USUAL_TERMINAL
        found = self._known.find(name)
        if found and (rate is None or rate in RATES):
            if rate:
                self._link.line, self._link.paced = Line(self.name, rate), True
            return found
        if name == "?":
            reply = " ".join(self._known.names)
        elif found:
            reply = f"The rates are {', '.join(map(str, RATES))}."
        else:
            reply = f"That one is not known here.{suggest(name, self._known.names)}"
        self._answers += 1
        if self._answers >= _MOST_ANSWERS:
            raise LineError("named no terminal")
        self._say(f"\n{textwrap.fill(reply, _WIDTH, break_on_hyphens=False)}\n{_QUESTION}")
        return None

    def recover(self) -> None:
        self._lost("cut off by that fault")

    def close(self) -> None:
        with contextlib.suppress(LineError):
            self._say(f"\n{STOPPING}\n")
        self._link.close()
