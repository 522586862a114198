"""The public, blocking way to use a terminal."""

import contextlib
import time
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, Self, TypeVar

from .describe.description import Description
from .draw.frame import Frame
from .endpoint import Endpoint, Policy, controls_on
from .errors import CrtError, LineError
from .input.keys import Key, Paste, Press, is_extra_key
from .input.sequences import extra_key
from .links.host import system
from .links.link import Link
from .links.signals import orderly_exit

if TYPE_CHECKING:
    from .widgets.form import Field
    from .widgets.scene import Scene

_Answer = TypeVar("_Answer")

MOST_TYPED_AHEAD = 4096
_LAST_KEYS_SECONDS = 0.5  # for the keys typed ahead of a Ctrl-C or a lost line
_FLOOD_TURN_SECONDS = 0.25  # in a flood, keys and drawing take turns of this length
_FLOOD_EVENTS = 256  # so many at once suggest that more are waiting, perhaps a Ctrl-C
_MOST_READS = 16


class Terminal(Endpoint):
    """An endpoint that waits for keys. Use it in a `with` block, which restores the terminal.

    Ctrl-R redraws, Ctrl-Z suspends on a console, and Ctrl-C raises KeyboardInterrupt.
    """

    def __init__(
        self,
        link: Link,
        description: Description,
        *,
        absolute: bool = False,
        last_cell: bool = False,
        reconnect: Callable[[str], None] | None = None,
    ) -> None:
        controls = controls_on(link, description, absolute=absolute, last_cell=last_cell)
        super().__init__(link, controls, Policy(report_reconnecting=reconnect))
        # Seconds spent waiting with nothing left to send: time that the user could use.
        self.clock = 0.0
        self.has_colour = bool(self.abilities.colours)
        self._keys: deque[Key | Paste] = deque()
        self._shown, self._wants_mouse, self._wants_pastes = self.frame(), False, False
        # An error that is raised once the keys typed before it are read, or else when it is due.
        self._pending: BaseException | None = None
        self._pending_due = 0.0
        self._drawn_at = time.monotonic()
        self._cleanup = contextlib.ExitStack()

    def __enter__(self) -> Self:
        self._cleanup.enter_context(orderly_exit())
        self._cleanup.callback(self.close)
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def show(self, frame: Frame, *, mouse: bool = False, bracketed_paste: bool = False) -> None:
        """Have `frame` drawn while `read` waits. It replaces any frame not yet finished.

        With `bracketed_paste`, a window's paste is read as a Paste, and not as its characters.
        """
        self._shown, self._wants_mouse, self._wants_pastes = frame, mouse, bracketed_paste
        super().show(frame, mouse=mouse, bracketed_paste=bracketed_paste)

    def redraw(self) -> None:
        """As in `Endpoint`. If the size has changed, `read` then gives "resize"."""
        size = self.size
        super().redraw()
        if self.size != size:
            self._keys.append("resize")

    def read(
        self, timeout: float | None = None, *, wall_clock: bool = False, until_redraw: bool = False
    ) -> Key | Paste | None:
        """The next key, "resize" when the size has changed, or None after `timeout`.

        The timeout runs on `clock`, so it starts once the frame is on the screen. With
        `wall_clock` it starts at once, and may end before the frame is finished.
        """
        now = time.monotonic if wall_clock else lambda: self.clock
        deadline = None if timeout is None else now() + timeout
        redraws = self.redraws
        for _ in range(_MOST_READS):
            if self._listen(0) < _FLOOD_EVENTS:
                break
        if self._keys and time.monotonic() - self._drawn_at > _FLOOD_TURN_SECONDS:
            self._draw_a_while()
        while True:
            self._raise_if_due()
            if self._keys:
                return self._keys.popleft()
            if until_redraw and self.redraws != redraws:
                return None
            self.send()
            left = None if deadline is None else deadline - now()
            is_idle = self.is_idle()
            if left is not None and left <= 0 and (is_idle or wall_clock):
                return None
            if is_idle:
                self._wait(left)
            else:
                self._listen(left if wall_clock else None, until_idle=True)
            self._drawn_at = time.monotonic()

    def run(self, scenes: "list[Scene]") -> None:
        """Run the top scene until the stack is empty. Scenes push and pop the stack themselves."""
        from .widgets.return_guard import REPEAT_SECONDS
        from .widgets.runner import SceneRunner

        interrupt = partial(self._handle_key, "ctrl-c")
        runner = SceneRunner(self, lambda: scenes[-1] if scenes else None, interrupt)
        guard = runner.guard
        while scenes:
            scene = scenes[-1]
            self.show(runner.draw(scenes[-1]), mouse=True, bracketed_paste=True)
            timeout, before = runner.start_timer(scenes[-1]), self.clock
            key = self.read(timeout if guard.due is None else REPEAT_SECONDS)
            now, waited = system.clock(), self.clock - before
            if waited:
                guard.screen_complete(now - waited)
            runner.stop_timer(waited, is_due=key is None and guard.due is None)
            if key != "resize" and (not is_extra_key(key) or scene.takes_extra_key(str(key))):
                for each in guard.release() if key is None else guard.admit(key, system.clock()):
                    runner.press(each)

    # Each widget is imported when it is first used, and returns None for Esc.

    def ask(self, question: str) -> bool | None:
        """Ask a question that y or n answers."""
        from .widgets.dialogs import DialogText, YesNoQuestion

        content = DialogText("", str(question), "(y/n) [Yes] [No] ")
        return self._answer(partial(YesNoQuestion, self, content))

    def prompt(
        self, question: str, value: str = "", check: Callable[[str], str | None] | None = None
    ) -> str | None:
        """Ask for a line of text. `value` and `check` are as in `Field`."""
        from .widgets.dialogs import DialogText, TextField
        from .widgets.form import Field

        field, content = Field(question, str(value), check), DialogText("", question, "Answer")

        def answered(done: Callable[[object], None], text: str | None) -> str | None:
            if text is not None and (fault := field.fault(text)):
                return fault
            done(text and field.parse(text))
            return None

        return self._answer(
            lambda done: TextField(self, content, field.editor(), partial(answered, done))
        )

    def pause(self, prompt: str = "Press any key") -> None:
        """Wait for a key or a click, with a prompt on the last row of the frame last shown."""
        from .widgets.dialogs import Pause

        self._answer(partial(Pause, self._shown, prompt))

    def page(self, text: str, title: str = "") -> None:
        """Show a text, wrapped to the screen, a page at a time."""
        from .widgets.pages import Pager

        self._answer(lambda done: Pager(f"{title}\n{text}", done, self))

    def menu(self, title: str, choices: Iterable[_Answer]) -> _Answer | None:
        """The choice that the user picks. Each is shown as `str` gives it."""
        from .widgets.menu import Item, Menu

        def make_menu(done: Callable[..., None]) -> Menu:
            items = [Item(str(choice), partial(done, choice)) for choice in choices]
            if not items or isinstance(choices, str):
                raise CrtError("a menu takes a title, and then a list of at least one choice")
            return Menu(self, title, lambda: items, done)

        return self._answer(make_menu)

    def form(self, title: str, fields: Iterable["Field"]) -> dict[str, Any] | None:
        """Let the user edit the fields, and return their values by label."""
        from .widgets.form import Form

        return self._answer(partial(Form, self, title, list(fields)))

    def _answer(self, make_scene: Callable[[Callable[..., None]], "Scene"]) -> _Answer | None:
        """Run a scene until it passes its answer to the function that it was made with."""
        answers: list[_Answer | None] = []

        def done(answer: _Answer | None = None) -> None:
            answers.append(answer)
            scenes.clear()

        scenes = [make_scene(done)]
        frame, mouse, pastes = self._shown.copy(), self._wants_mouse, self._wants_pastes
        frame.bell = False
        try:
            self.run(scenes)
        finally:
            self.show(frame, mouse=mouse, bracketed_paste=pastes)
        return answers[0]

    def _wait(self, timeout: float | None) -> None:
        before, redraws = time.monotonic(), self.redraws
        self._listen(timeout)
        if self.redraws == redraws and not self.link.held():
            self.clock += time.monotonic() - before

    def _draw_a_while(self) -> None:
        until = time.monotonic() + _FLOOD_TURN_SECONDS
        while not (self._pending or self.muted or self.under_xoff):
            self.send()
            left = until - time.monotonic()
            if left <= 0 or self.is_idle():
                break
            self._listen(left, until_idle=True)
        self._drawn_at = time.monotonic()

    def _raise_if_due(self) -> None:
        if self._pending and (not self._keys or time.monotonic() > self._pending_due):
            error, self._pending = self._pending, None
            self._keys.clear()
            raise error

    def _raise_later(self, error: BaseException) -> None:
        if not self._pending:
            self._pending, self._pending_due = error, time.monotonic() + _LAST_KEYS_SECONDS

    def _listen(self, timeout: float | None, *, until_idle: bool = False) -> int:
        """Wait for input and deal with it. Returns how many events there were."""
        if self._pending:
            return 0
        count = 0
        try:
            for event in self.wait(timeout, until_idle=until_idle):
                count += 1
                if isinstance(event, Press) and not self._pending:
                    self._handle_key(event.key or extra_key(event.data, self.description))
        except LineError as error:
            self._raise_later(error)
        return count

    def _handle_key(self, key: Key | Paste | None) -> None:
        if isinstance(key, Paste) and not self._wants_pastes:
            for char in key.text:
                if char.isprintable():
                    self._handle_key(char)
        elif key == "ctrl-c":
            self._raise_later(KeyboardInterrupt())
        elif key == "ctrl-r":
            self.redraw()
        elif key == "ctrl-z":
            self.suspend()
        elif key and key not in ("ctrl-s", "ctrl-q") and len(self._keys) < MOST_TYPED_AHEAD:
            self._keys.append(key)
