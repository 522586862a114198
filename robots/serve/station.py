"""Running the scenes of one terminal from the server's loop."""

from abc import abstractmethod
from collections import deque
from collections.abc import Callable
from time import thread_time

from ..crt import LineError
from ..crt.endpoint import Endpoint
from ..crt.input.keys import Key, ModemResult, Paste
from ..crt.input.sequences import extra_key
from ..crt.links.host import system
from ..crt.widgets.dialogs import DialogText, Notice
from ..crt.widgets.runner import REDRAW_KEYS, SceneRunner
from ..crt.widgets.scene import SMALLEST_SCREEN, Scene, fits
from ..ui.game_scene import GameScene
from .announcement import Announcement
from .attract import AttractMode
from .dialogs import ReturnNotice
from .limits import InputLimiter, TokenBucket
from .lobby.lobby import Lobby
from .loop import NEVER, LoopTask
from .overlay import draw_overlay
from .visit import Visit

REPAINT_SECONDS = 50  # the longest that attract mode shows one scene
_FLOW_KEYS = ("ctrl-s", "ctrl-q")
SILENCE_SECONDS = 60  # after which a key also repaints
_GOODBYE_SECONDS = 20
_INTERRUPTION_SECONDS = 60
_MAX_TYPE_AHEAD = 64
STOPPING = "The server is stopping."
_ENDED_BY_HOST = "The host has ended your visit."
_KEPT = "Your game is kept under the code {code}."
_KEPT_FOR_ANY_TERMINAL = (
    "Your game is kept. To go on with it, enter the code {code} at any terminal."
)
_UNNAMED = "To put your initials to your score, come back and enter the code {code}."
_KEYS_PER_TURN = 4
# A station that uses more than its share of the loop's CPU time has to wait. Its share is
# averaged over a few seconds, so that a burst of work is not delayed.
_LEAST_SHARE, _SAVED_SECONDS = 0.03, 4


class Station(LoopTask):
    """One terminal that the server drives, which shows either attract mode or a visit.

    It gives keys and time to a `SceneRunner`, and notices an idle visitor. No key can stop
    it. Subclasses read the link, and decide what happens when that is lost.
    """

    remote = False
    closing_message = ""  # left on the terminal when the link is closed

    def __init__(
        self, lobby: Lobby, endpoint: Endpoint, name: str, origin: str, lost: Callable[[str], None]
    ) -> None:
        """`lost` is called with the reason when the link fails or is hung up."""
        self.context, self.endpoint, self.name, self.origin = lobby.context, endpoint, name, origin
        self._lobby, self._on_disconnect = lobby, lost
        self.visit: Visit | None = None
        self.last_key_at = system.clock()
        self.input_limiter = InputLimiter(self.context.limits.bytes_per_second)
        self._attract: AttractMode | None = None
        self._notice: Scene | None = None  # shown instead of any other scene
        self._notice_until = NEVER
        self._announcement = Announcement(endpoint)
        self._keys: deque[Key | Paste] = deque()
        self._runner = SceneRunner(endpoint, self._top_scene, self._dismiss_visitor, self._back_out)
        self._actions: deque[Callable[[], None]] = deque()
        # A scene's clock runs only while its screen is complete.
        self._complete_since = self._scene_due = NEVER
        self._needs_drawing = True
        self._cpu_budget = TokenBucket(1, _SAVED_SECONDS)

    @abstractmethod
    def _read(self, now: float) -> bytes:
        """What the terminal has sent. Raises LineError."""

    @abstractmethod
    def _disconnect(self, why: str) -> None:
        """Close the link, and remove this station from the loop."""

    def _handle_modem(self, result: ModemResult) -> None:
        """React to a modem's message, such as NO CARRIER. Only a line has a modem."""

    def _enforce_limits(self, now: float) -> float:
        """Raise LineError to hang up, or return the time at which to check again."""
        return NEVER

    @property
    def scene(self) -> Scene:
        if self._notice:
            return self._notice
        if self.visit:
            return self.visit.scenes[-1]
        if self._attract is None:
            self._attract = AttractMode(self.context, self.endpoint)
            self.context.attracting.add(self)
        return self._attract.scene

    def _top_scene(self) -> Scene | None:
        return None if self.visit and not self.visit.scenes else self.scene

    @property
    def activity(self) -> str:
        """What the station is doing, for the status screen."""
        if self.visit is None:
            return "attract mode"
        match = self.visit.match
        seated = self._lobby.game_of(self.visit.code)
        elsewhere = "in a shared game" if seated else "in the menu"
        activity = f"playing {match.setup.game}" if match else elsewhere
        idle = ", idle" if self._notice else ""
        return f"{self.visit.initials} {activity}{idle}".strip()

    @property
    def is_up_to_date(self) -> bool:
        return not (self._needs_drawing or self._actions) and self.endpoint.is_idle()

    def refresh(self) -> None:
        self._needs_drawing = True
        self.wake()

    def call_soon(self, action: Callable[[], None]) -> None:
        self._actions.append(action)
        self.refresh()

    def end_visit(self, why: str) -> None:
        """Return to attract mode. An unfinished game is kept under its code."""
        visit, self.visit = self.visit, None
        self._leave_attract_mode()
        self._dismiss_notice()
        self._keys.clear()
        self._actions.clear()
        self.refresh()
        if visit:
            self.context.log(self.name, f"the visitor {why}")
            visit.leave()

    def announce(self, text: str) -> None:
        """Show a line from the host for a while. Keys and clocks go on as usual."""
        if not self.endpoint.muted:
            self._announcement.begin(text)
            self.refresh()

    def end_for_host(self) -> None:
        """End the visit in the station's next turn, and tell the visitor."""
        why = "was sent away by the host"
        self.call_soon(lambda: self.show_interruption(self.interrupt(_ENDED_BY_HOST, why)))

    def interrupt(self, message: str, why: str, *, stopping: bool = False) -> str:
        """End any visit, and log `why`. Returns `message` with what became of the game added."""
        fate = self._fate_of_game(_KEPT, stopping=stopping)
        self.end_visit(why)
        return f"{message} {fate}".strip()

    def _fate_of_game(self, kept: str, *, stopping: bool = False) -> str:
        """That a game could not be saved, or else what the code is good for, if anything."""
        if self.visit is None:
            return ""
        if failure := self.visit.save_failure(stopping=stopping):
            return failure
        texts = [kept] if self.visit.has_unfinished_game() else []
        texts += [_UNNAMED] if self.visit.has_score_to_name() else []
        return " ".join(texts).format(code=self.visit.code)

    def show_interruption(self, text: str) -> None:
        content = DialogText("Goodbye", text, "Press Return")
        self._show_notice(content, system.clock() + _INTERRUPTION_SECONDS, ReturnNotice)

    def close(self) -> None:
        self.closing_message = STOPPING  # in case ending the visit fails
        why = "was there when the server stopped"
        self.closing_message = self.interrupt(STOPPING, why, stopping=True)

    def _leave_attract_mode(self) -> None:
        self._attract = None
        self.context.attracting.discard(self)

    def recover(self) -> None:
        self.end_visit("was sent back to attract mode by that fault")

    def turn(self, now: float, readable: bool) -> None:
        if now < (ready_at := self._cpu_budget.ready_at()):
            self.due, self.readers = ready_at, ()
            return
        began = thread_time()
        try:
            self._serve(now, readable or not self.readers)
        except LineError as error:
            self._disconnect(str(error))
        finally:
            stations = len(self.context.visits) + len(self.context.attracting)
            share = max(_LEAST_SHARE, 1 / (stations + 1))
            self._cpu_budget.spend((thread_time() - began) / share, now)

    def _serve(self, now: float, readable: bool) -> None:
        self._handle_input(now, readable and now >= self.input_limiter.ready_at)
        self._run_clock(now)
        while self._actions:
            self._actions.popleft()()
            self._needs_drawing = True  # The turn that queued the action may have drawn since.
        self._check_visit()
        guard = self._runner.guard
        if not self._keys and now >= (guard.due or NEVER):
            self._draw()  # If the question has changed, the Return is dropped.
            self._press_all(guard.release(), now)
        for _ in range(min(len(self._keys), _KEYS_PER_TURN)):
            if self._keys:
                self._draw()  # What a key does may depend on the frame that was last drawn.
                key = self._keys.popleft()
                is_attracting = not (self.visit or self._notice)  # Then every key means the same.
                self._press_all([key] if is_attracting else guard.admit(key, now), now)
        timeouts_due = self._check_timeouts(now)
        self._draw()
        self.endpoint.send()
        self._set_timer(system.clock())
        self._needs_drawing |= self._announcement.advance(now)
        if self.endpoint.is_idle():
            guard.screen_complete(system.clock())
        listening = now >= self.input_limiter.ready_at
        self.readers = self.endpoint.link.descriptors() if listening else ()
        self.due = min(
            now if self._keys or self._actions or self._needs_drawing else NEVER,
            NEVER if listening else self.input_limiter.ready_at,
            self._scene_due,
            self.endpoint.deadline() or NEVER,
            guard.due or NEVER,
            self._announcement.due,
            timeouts_due,
            self._enforce_limits(now),
        )

    def _handle_input(self, now: float, readable: bool) -> None:
        size = self.endpoint.size
        for event in self.endpoint.feed(self._read(now) if readable else b""):
            if isinstance(event, ModemResult):
                self._handle_modem(event)
            elif (key := event.key or self._extra_key(event.data)) and key not in _FLOW_KEYS:
                if len(self._keys) < _MAX_TYPE_AHEAD:
                    self._keys.append(key)
        self._needs_drawing |= self.endpoint.size != size

    def _extra_key(self, data: bytes) -> str | None:
        key, scene = extra_key(data, self.endpoint.description), self._top_scene()
        return key if key and scene and scene.takes_extra_key(key) else None

    def _run_clock(self, now: float) -> None:
        waited, is_due = max(0, now - self._complete_since), now >= self._scene_due
        self._runner.stop_timer(waited, is_due=is_due, advance=is_due or bool(self._keys))
        self._needs_drawing |= is_due

    def _set_timer(self, now: float) -> None:
        timeout = self._runner.start_timer(self.scene)
        self._complete_since = now if self.endpoint.is_idle() else NEVER
        self._scene_due = NEVER if timeout is None else self._complete_since + timeout

    def _draw(self) -> None:
        if not self._needs_drawing:
            return
        self._needs_drawing = False
        scene = self.scene
        frame = self._runner.draw(scene)
        if self.visit and isinstance(scene, GameScene) and self._runner.has_room(scene):
            draw_overlay(frame, scene, self.visit.code)
        if self._announcement.parts:
            row = scene.spare_row(frame) if self._runner.has_room(scene) else None
            self._announcement.draw(frame, row)
        self.endpoint.show(frame, mouse=True, bracketed_paste=True)

    def _press_all(self, keys: list[Key | Paste], now: float) -> None:
        for key in keys:
            self._press(key, now)
            self._check_visit()

    def _press(self, key: Key | Paste, now: float) -> None:
        silence, self.last_key_at, self._needs_drawing = now - self.last_key_at, now, True
        if silence >= SILENCE_SECONDS or (self._notice and key in REDRAW_KEYS):
            self.endpoint.redraw()
        if self._notice and key in REDRAW_KEYS and not self.visit:
            return  # The goodbye shows the visitor's code, which they may be trying to read.
        if self._notice and isinstance(key, str) and not (self.visit and key == "ctrl-c"):
            self._notice.press(key)  # Any key shows that someone is there.
        elif key == "ctrl-z":
            return
        elif self.visit or self._notice or key in REDRAW_KEYS or isinstance(key, Paste):
            self._runner.press(key)
        else:
            self._begin_visit()

    def _begin_visit(self) -> None:
        self._leave_attract_mode()
        self.endpoint.redraw()  # The terminal may just have been switched on.
        self.visit = Visit(self._lobby, self)
        self.context.log(self.name, "a visitor came")

    def _check_visit(self) -> None:
        if self.visit:
            self.visit.end_if_too_long()
            if not self.visit.scenes:
                self._dismiss_visitor()

    def _back_out(self) -> None:
        """Leave a scene that the screen is too small for: to the menu, if that fits."""
        if self.visit and fits(SMALLEST_SCREEN, self.endpoint.size):
            self.visit.back_out()
        else:
            self._dismiss_visitor()

    def _dismiss_visitor(self) -> None:
        """End a visit that the visitor has left, and say what became of any game."""
        text = self._fate_of_game(_KEPT_FOR_ANY_TERMINAL)
        self.end_visit("left")
        if text:
            content = DialogText("Goodbye", text, "Press any key")
            self._show_notice(content, system.clock() + _GOODBYE_SECONDS)

    def _show_notice(self, content: DialogText, until: float, kind: type[Notice] = Notice) -> None:
        self._notice = kind(self.endpoint, content, self._dismiss_notice)
        self._notice_until, self._needs_drawing = until, True

    def _dismiss_notice(self) -> None:
        self._notice, self._notice_until, self._needs_drawing = None, NEVER, True

    def _check_timeouts(self, now: float) -> float:
        """Handle an idle visitor and attract mode's repainting. Returns when to check again."""
        limits = self.context.limits
        if now >= self._notice_until:
            self.end_visit("did not answer")
        if self.visit and not self._notice and now >= self.last_key_at + limits.idle_seconds:
            kept = f"If not, any unfinished game is kept under the code {self.visit.code}."
            text = self.visit.save_failure() or kept
            content = DialogText("Is anyone there?", text, "Press any key to go on")
            self._show_notice(content, now + limits.answer_seconds)
        if self._notice:
            return self._notice_until
        if self.visit:
            return self.last_key_at + limits.idle_seconds
        if self._attract and now >= self._attract.painted_at + REPAINT_SECONDS:
            self._attract.next_scene()
            self._needs_drawing = True
        return (self._attract.painted_at if self._attract else now) + REPAINT_SECONDS
