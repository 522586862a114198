"""The main loop: the peer's bytes -> emulator -> frame -> the real terminal."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ..crt import Description, Frame
from ..crt.emulator.bezel import Bezel, phosphor_for
from ..crt.emulator.emulator import Emulator
from ..crt.emulator.keyboard import is_passive
from ..crt.endpoint import XOFF_SECONDS, Endpoint
from ..crt.input.keys import Event, Press
from ..crt.links.host import system
from ..crt.links.link import wait_for_any
from ..crt.pacer import earliest
from .keyboard import letter_of, separated
from .log import Capture, ScreenLog
from .panel import draw_panel
from .peer import Peer
from .real_colours import RealColours
from .scheduler import FrameScheduler
from .selection import SelectionDisplay
from .wanted import TerminalGuesser

_NOTICE_SECONDS = 4.0
_OFFER_SECONDS = 6.0
_CLOSING_POLL_SECONDS = 0.01


class PeerEndedError(Exception):
    """The command has exited, or the connection is lost."""


@dataclass
class TerminalSession:
    """Feeds the peer's output to the emulator, and draws the emulated screen on the real terminal.

    Code that waits for a key or for time to pass calls `run_once` meanwhile, so that the peer's
    output is read even while the menu is open.
    """

    display: Endpoint
    peer: Peer
    emulator: Emulator
    bezel: Bezel
    log: ScreenLog
    capture: Capture
    caption: Callable[[], str]  # asked for at each frame
    follows_size: bool  # whether the emulated screen follows the real one's size
    echo: bool

    def __post_init__(self) -> None:
        self.peer.on_received = self._capture
        self._attach_emulator()
        self.on_wanted: Callable[[Description], str] = lambda _: ""  # It gives the offer's words.
        self.keys: deque[Press] = deque()
        self.last_received = b""  # the peer's last byte, if nothing was typed after it
        self.received_at = 0.0  # when the peer last sent anything
        self.has_unentered_text = False  # typed, with no Return or line feed since
        self.on_output: Callable[[bytes], None] = self.feed  # A transfer replaces this.
        self._peer_size = self.emulator.size
        self._scheduler = FrameScheduler(self.display.byte_seconds)
        self._takes_passive = False
        self._selection = SelectionDisplay(self.display.abilities)
        self._panel: list[str] = []
        self._substitute: Frame | None = None  # drawn instead of the emulated screen
        self._transfer_offer = ""
        self._notice = ""
        self._notice_ends: float | None = None

    def _attach_emulator(self) -> None:
        self._real_colours = RealColours(self.display, self.bezel)
        self.emulator.colours.real = self._real_colours.colour
        self.emulator.colours.shows_direct = "direct_colour" in self.display.description.output
        self.guesser = TerminalGuesser(self.emulator)
        self._offer, self._offer_stays_until = "", 0.0

    def switch(self, emulated: Description, phosphor: str | None, *, follows_size: bool) -> None:
        """Emulate another terminal from now on."""
        size = self.display.size if follows_size else (emulated.rows, emulated.columns)
        self.emulator.switch(emulated.without_faults(), size)
        tint = phosphor_for(emulated, phosphor) if self.display.abilities.colours else None
        self.bezel, self.follows_size = Bezel("", tint), follows_size
        self._attach_emulator()
        self._report_size()

    def feed(self, data: bytes) -> None:
        """Put bytes on the emulated screen."""
        if data:
            if failure := self.log.feed(self.emulator, data):
                self.show_notice(failure)
            self._report_size()  # before any reply, which the peer may be waiting for
            self.peer.reply(self.emulator.take_replies())
            self._scheduler.changed(data, now := system.clock())
            self.guesser.add(data, now)
            if typed := self._real_colours.take_typed():
                self._take_keys(self.display.feed(typed))

    def _capture(self, data: bytes) -> None:
        if failure := self.capture.write(data):
            self.show_notice(failure)

    def reset_emulator(self) -> str:
        self.emulator.reset()
        self._report_size()
        self.peer.stopped = False  # Noise may have held an XOFF.
        return "The emulated terminal is reset."

    def send_keys(self, data: bytes) -> None:
        """Send bytes as the emulated keyboard would."""
        self.peer.write(data)
        if data:
            self.peer.catch_up()
            self.has_unentered_text = data[-1] >= ord(" ") or data.endswith(b"\b")
        self.last_received = b""
        self._scheduler.key_sent(len(data))
        self.bezel.key_sent(system.clock())
        if self.echo:
            self.feed(data)

    def show_panel(self, panel: list[str], substitute: Frame | None = None) -> None:
        """Put lines at the foot of the screen. Any `substitute` hides the emulated screen."""
        self._panel, self._substitute = panel, substitute
        self._scheduler.request_frame()

    def show_notice(self, notice: str, *, lasting: bool = False) -> None:
        """Show a line until the next key. Unless it is `lasting`, it goes after a few seconds."""
        self._notice, self._notice_ends = notice, None
        if notice and not lasting:
            drawing = len(notice) * self.display.byte_seconds
            self._notice_ends = system.clock() + _NOTICE_SECONDS + drawing
        self._scheduler.request_frame()

    def show_transfer_offer(self, offer: str) -> None:
        """Show a line below any notice. No key dismisses it."""
        self._transfer_offer = offer
        self._scheduler.request_frame()

    def redraw(self) -> None:
        self.display.redraw()
        self.peer.stopped = False
        self._follow_size()

    def next_key(self, *, passive: bool = False) -> Press:
        """With `passive`, the mouse's moves and releases and changes of focus count as keys."""
        self._takes_passive = passive
        while True:
            while not self.keys:
                self.run_once()
            press = self.keys.popleft()
            if not is_passive(press):
                self._dismiss_notice()
            elif not passive:
                continue
            self._takes_passive = False
            return press

    def ask_key(self, panel: list[str], substitute: Frame | None = None) -> str:
        """Show a panel, and return the next key as a menu reads it."""
        self.show_panel(panel, substitute)
        return letter_of(self.next_key())

    def _dismiss_notice(self) -> None:
        if self._offer and system.clock() >= self._offer_stays_until:
            self._offer = ""
            self._scheduler.request_frame()
        if self._notice:
            self.show_notice("")
        if self.bezel.caption_ends is not None:
            self.bezel.end_caption()
            self._scheduler.request_frame()

    def run_once(self, until: float | None = None) -> None:
        """Draw what is due, wait for something to happen, and take in a bounded piece of it."""
        if self.peer.ended:
            raise PeerEndedError
        self._draw_and_wait(until)

    def _draw_and_wait(self, until: float | None = None) -> None:
        display, peer = self.display, self.peer
        peer.send()
        self._draw()
        deadline = earliest(until, display.deadline(), peer.deadline(), self._next_frame_at())
        deadline = earliest(deadline, self.guesser.due)
        timeout = None if deadline is None else max(0.0, deadline - system.clock())
        ready = wait_for_any([display.link, *peer.links_to_read()], timeout)
        self._take_keys(display.poll(display.link in ready))
        reconnect_notice = peer.reconnect_notice
        if data := peer.read(peer.link in ready):
            self.last_received, self.received_at = data[-1:], system.clock()
            self.has_unentered_text &= b"\n" not in data
            self.on_output(data)
        if peer.reconnect_notice != reconnect_notice:
            self._scheduler.request_frame()

    def _take_keys(self, events: Iterable[Event]) -> None:
        redraws = self.display.redraws
        for event in events:
            # A move of the mouse must not cancel a transfer, as a key does.
            if isinstance(event, Press) and (self._takes_passive or not is_passive(event)):
                self.keys += separated(event, self.display.description)
        if self.display.redraws != redraws:
            self._follow_size()

    def _follow_size(self) -> None:
        if self.follows_size:
            self.emulator.resize(*self.display.size)
            self._report_size()
        self._scheduler.request_frame()

    def _report_size(self) -> None:
        """Tell the peer of a change in the emulated screen's size."""
        if (size := self.emulator.size) != self._peer_size:
            self._peer_size = size
            self.peer.resize(size)
            if size[1] > self.display.size[1]:
                self.bezel.start_caption()  # It says that only a part is shown.

    def _next_frame_at(self) -> float | None:
        due = self._scheduler.due(self.display.is_drawing)
        return earliest(due, self._notice_ends, self.bezel.caption_ends, self.bezel.moves_at)

    def _draw(self) -> None:
        now = system.clock()
        if self.peer.refusal:
            self.show_notice(self.peer.refusal)
            self.peer.refusal = ""
        if self.guesser.due and now >= self.guesser.due and (wanted := self.guesser.check()):
            # Keys cannot dismiss it at first, since the user may be in the middle of a game.
            self._offer, self._offer_stays_until = self.on_wanted(wanted), now + _OFFER_SECONDS
            self._scheduler.request_frame()
        if self._notice_ends is not None and now >= self._notice_ends:
            self.show_notice("")
        if (due := self._next_frame_at()) is not None and now >= due:
            self._scheduler.taken(now)
            self._show(now)
        self.display.send()

    def _show(self, now: float) -> None:
        screen = self._substitute or self.emulator.snapshot(room=self.display.size[0])
        self.bezel.caption = self.caption()
        frame = self.bezel.picture(self._selection.shown(screen), self.display.size, now)
        notices = self._notice or self._offer, self.peer.reconnect_notice, self._transfer_offer
        if lines := self._panel or list(filter(None, notices)):
            end = draw_panel(frame, lines, self.bezel.panel_style, self.bezel.corner, screen.size)
            if self._panel:
                frame.cursor, frame.cursor_hidden = end, False
        # Pastes are always marked, so that an escape key in one cannot open our menu.
        self.display.show_reporting(frame, self.emulator.reporting)

    def draw_final_screen(self) -> None:
        """Draw the final screen. If output is stopped, give up at a key or after XOFF_SECONDS."""
        self.keys.clear()
        self._offer, self._transfer_offer, self.guesser.due = "", "", None
        self._dismiss_notice()
        self.bezel.end_caption()
        self.show_panel([])
        self._draw()
        display, began = self.display, system.clock()
        while not (display.muted or display.is_idle()):
            stalled_for = min(display.stalled_for(), system.clock() - began)
            if (display.is_held_back and self.keys) or stalled_for > XOFF_SECONDS:
                return
            self.keys.clear()
            self._draw_and_wait(system.clock() + _CLOSING_POLL_SECONDS)

    def erase_menu(self) -> None:
        """Erase the menu if the screen will stay in view. Give up at a key, or if output stops."""
        if self.display.on_alternate_screen:
            return
        # The peer's output may never pause, so one snapshot is drawn to its end.
        snapshot = self.emulator.snapshot(room=self.display.size[0])
        snapshot.bell, self._offer, self._transfer_offer = False, "", ""
        self.show_panel([], snapshot)
        self._draw()
        display = self.display
        while not (display.muted or display.is_idle() or display.is_held_back or self.keys):
            self._draw_and_wait(system.clock() + _CLOSING_POLL_SECONDS)
