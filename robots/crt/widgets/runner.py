"""Running scenes: key -> scene -> frame."""

import textwrap
from collections.abc import Callable, Sequence

from ..draw.frame import Frame, Size
from ..input.keys import Click, Key, Paste
from ..links.host import system
from .prompt import put_prompt
from .return_guard import ReturnGuard
from .scene import TURN_THE_PHONE, Display, Scene, fits, normalise_key, size_text, turning_may_help

REDRAW_KEYS = ("ctrl-r", "ctrl-l")


class SceneRunner:
    """Draws the top scene, runs its clock and gives it keys. Its caller does the waiting and I/O.

    It handles what all scenes share: redrawing, a screen that is too small, pastes and clicks.
    """

    def __init__(
        self,
        display: Display,
        top: Callable[[], Scene | None],
        interrupt: Callable[[], None],
        back_out: Callable[[], None] | None = None,
    ) -> None:
        """`top` gives the current scene, if any is left. `interrupt` is called for Ctrl-C.

        `back_out` is called for q while the screen is too small. By default it is `interrupt`.
        """
        self._back_out = back_out or interrupt
        self._display, self._top, self._interrupt = display, top, interrupt
        self.guard = ReturnGuard()
        self._drawn: Scene | None = None
        self._frame = Frame(0, 0)
        self._timer: tuple[Scene, float] | None = None  # a scene and its deadline

    def has_room(self, scene: Scene) -> bool:
        return fits(scene.needs(self._display.size), self._display.size)

    def draw(self, scene: Scene) -> Frame:
        """The frame to show. Clicks refer to it until the next one is drawn."""
        self._drawn, self._frame = scene, self._display.frame()
        if self.has_room(scene):
            scene.draw(self._frame)
        else:
            draw_too_small(self._frame, scene.needs(self._frame.size))
        self.guard.watch(scene, scene.question(), system.clock())
        return self._frame

    def start_timer(self, scene: Scene) -> float | None:
        """The seconds until the scene changes without a key, or None if it never does."""
        deadline = scene.deadline() if self.has_room(scene) else None
        self._timer = None if deadline is None else (scene, deadline)
        return None if deadline is None else max(0, deadline - scene.clock)

    def stop_timer(self, waited: float, *, is_due: bool, advance: bool = True) -> None:
        """Add the time waited to the scene's clock, and with `advance` make its due changes."""
        if self._timer is None:
            return
        (scene, deadline), self._timer = self._timer, None
        scene.clock += waited
        if is_due:  # Rounding must not leave the clock just short of the deadline.
            scene.clock = max(scene.clock, deadline)
        if advance and scene is self._top():
            scene.advance(scene.clock)
            if top := self._top():
                self.guard.watch(top, top.question(), system.clock())

    def press(self, key: Key | Paste) -> None:
        """Handle a key that the `guard` has admitted."""
        for each in self._keys_for(key):
            scene = self._top()
            if scene is None:
                return
            if each == "ctrl-c":
                self._interrupt()
            elif each in REDRAW_KEYS or normalise_key(each) == scene.redraw_key:
                self._display.redraw()
            elif self.has_room(scene):
                scene.press(each)
            elif normalise_key(each) == "q" and not isinstance(key, Paste):
                self._back_out()

    def _keys_for(self, key: Key | Paste) -> Sequence[Key]:
        scene = self._top()
        if isinstance(key, str):
            return [key]
        if isinstance(key, Paste) and scene and scene.takes_text:
            return [char for char in key.text if char.isprintable()]
        if isinstance(key, Paste):
            return [char for char in key.text if scene and char in scene.pastable]
        if scene is None or scene is not self._drawn:  # The click was aimed at another screen.
            return []
        place = self._frame.place_at(*key)
        if place and place.keys is not None:
            return place.keys
        if scene.click_key and self.has_room(scene):
            return [scene.click_key]
        return [Click(key.row - place.top, key.column - place.left)] if place else []


def draw_too_small(frame: Frame, needed: Size) -> None:
    wanted, present = size_text(needed), size_text(frame.size)
    lines = ["Too small.", "Enlarge to", wanted, f"(now {present})", "q leaves"]
    if frame.rows < len(lines):
        lines = textwrap.wrap(" ".join(lines), max(1, frame.columns - 1))
    elif turning_may_help(needed, frame.size):
        lines += ["", TURN_THE_PHONE]
    for row, line in enumerate(lines):
        put_prompt(frame, row, 0, line)
