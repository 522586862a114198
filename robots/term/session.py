"""The loop: the machine's bytes -> emulator -> frame -> the real terminal."""

from collections import deque
from collections.abc import Callable

from ..crt import Frame
from ..crt.driver import earliest
from ..crt.endpoint import XOFF_SECONDS, Endpoint
from ..crt.input.keys import Press
from ..crt.links.host import system
from ..crt.links.link import wait_for_any
from ..emulator.bezel import Bezel
from ..emulator.emulator import Emulator
from .keyboard import separated
from .log import Log
from .panel import Panel
from .peer import Peer
from .timing import FrameScheduler

_NOTICE_SECONDS = 4.0
_LAST_LOOK_SECONDS = 0.01


class EndedError(Exception):
    """The command has exited, or the machine is lost."""


class Session:
    """Whoever wants a key or a pause calls `turn` meanwhile, so the program never waits for us."""

    def __init__(
        self,
        display: Endpoint,
        peer: Peer,
        emulator: Emulator,
        bezel: Bezel,
        log: Log,
        *,
        resizes: bool,
    ) -> None:
        """`resizes` says that the emulated screen follows the real one's size."""
        self.display = display
        self.peer = peer
        self.emulator = emulator
        self.bezel = bezel
        self.log = log
        self.echo = False
        self.keys: deque[Press] = deque()
        self.last_heard = b""  # the machine's last byte, unless it has been answered
        self.listener: Callable[[bytes], None] = self.feed  # takes the machine's bytes
        self._resizes = resizes
        self._scheduler = FrameScheduler(display.byte_seconds)
        self._panel: list[str] = []
        self._cover: Frame | None = None
        self._notice = ""
        self._notice_ends: float | None = None
        self._caption_ends: float | None = None

    def feed(self, data: bytes) -> None:
        """Put bytes on the emulated screen."""
        if data:
            if failure := self.log.feed(self.emulator, data):
                self.tell(failure)
            self.peer.write(self.emulator.take_replies())
            self._scheduler.changed(data, system.clock())

    def type(self, data: bytes) -> None:
        """Send bytes as the emulated keyboard would."""
        self.peer.write(data)
        self.last_heard = b""
        self._scheduler.key_sent()
        if self.echo:
            self.feed(data)

    def present(self, panel: list[str], cover: Frame | None = None) -> None:
        """Put lines at the foot of the screen, and `cover` in place of the program's screen."""
        self._panel, self._cover = panel, cover
        self._scheduler.hurry()

    def tell(self, notice: str) -> None:
        """Show a line until the next key, or for a few seconds."""
        self._notice = notice
        drawing = len(notice) * self.display.byte_seconds
        self._notice_ends = system.clock() + _NOTICE_SECONDS + drawing if notice else None
        self._scheduler.hurry()

    def redraw(self) -> None:
        self.display.redraw()
        self.peer.stopped = False
        self._refit()

    def next_key(self) -> Press:
        while not self.keys:
            self.turn()
        self._dismiss_notice()
        return self.keys.popleft()

    def _dismiss_notice(self) -> None:
        if self._notice:
            self.tell("")
        if self._caption_ends is not None:
            self.bezel.end_caption()
            self._caption_ends = None
            self._scheduler.hurry()

    def turn(self, until: float | None = None) -> None:
        """Draw what is due, wait for something to happen, and take in a bounded piece of it."""
        if self.peer.ended:
            raise EndedError
        self._turn(until)

    def _turn(self, until: float | None = None) -> None:
        display, peer = self.display, self.peer
        peer.send()
        self._draw()
        deadline = earliest(
            until,
            display.deadline(),
            peer.deadline(),
            self._scheduler.due(display.is_drawing),
            self._notice_ends,
            self._caption_ends,
        )
        timeout = None if deadline is None else max(0.0, deadline - system.clock())
        ready = wait_for_any([display.link, *peer.watched()], timeout)
        redraws = display.redraws
        for event in display.poll(display.link in ready):
            if isinstance(event, Press):
                self.keys += separated(event, display.description)
        if display.redraws != redraws:
            self._refit()
        trouble = peer.trouble
        if data := peer.read(peer.link in ready):
            self.last_heard = data[-1:]
            self.listener(data)
        if peer.trouble != trouble:
            self._scheduler.hurry()

    def _refit(self) -> None:
        if self._resizes:
            self.emulator.resize(*self.display.size)
            self.peer.resize(self.display.size)
        self._scheduler.hurry()

    def _draw(self) -> None:
        now = system.clock()
        if self._notice_ends is not None and now >= self._notice_ends:
            self.tell("")
        due = earliest(self._scheduler.due(self.display.is_drawing), self._caption_ends)
        if due is not None and now >= due:
            self._scheduler.taken(now)
            self._show(now)
        self.display.send()

    def _show(self, now: float) -> None:
        screen = self._cover or self.emulator.snapshot(room=self.display.size[0])
        frame = self.bezel.picture(screen, self.display.size, now)
        self._caption_ends = self.bezel.caption_ends
        if lines := self._panel or list(filter(None, [self._notice or self.peer.trouble])):
            panel = Panel(lines, self.bezel.panel_style, takes_cursor=bool(self._panel))
            panel.put_on(frame, self.bezel.corner, screen.size)
        modes = self.emulator.modes
        self.display.show(frame, mouse=modes.mouse, bracketed_paste=modes.bracketed_paste)

    def finish(self) -> None:
        """Draw the last screen. On a line that has stopped, a key or the clock gives that up."""
        self.keys.clear()
        self._dismiss_notice()
        self.bezel.end_caption()
        self.present([])
        self._draw()
        display, began = self.display, system.clock()
        while not (display.muted or display.is_idle()):
            stalled_for = min(display.stalled_for(), system.clock() - began)
            if (display.is_stopped and self.keys) or stalled_for > XOFF_SECONDS:
                return
            self.keys.clear()
            self._turn(system.clock() + _LAST_LOOK_SECONDS)

    def leave(self) -> None:
        """Take the menu off a screen that will stay. A key or a stopped line gives that up."""
        if self.display.on_alternate_screen:
            return
        still = self.emulator.snapshot(room=self.display.size[0])  # The program may never rest.
        still.bell = False
        self.present([], still)
        self._draw()
        display = self.display
        while not (display.muted or display.is_idle() or display.is_stopped or self.keys):
            self._turn(system.clock() + _LAST_LOOK_SECONDS)
