"""Attract mode: what a station shows while it has no visitor."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import cycle

from ..crt import Frame, Style
from ..crt.endpoint import Endpoint
from ..crt.input.keys import Key
from ..crt.links.host import system
from ..crt.widgets.banner import fit_banner, wordless_edge
from ..crt.widgets.pages import Page, text_width
from ..crt.widgets.scene import Scene, Size, fits
from ..crt.widgets.theme import YELLOW, Theme
from ..engine.rules import Setup
from ..games import catalog
from ..menu.rankings import TableKey
from ..menu.score_tables import table_report
from ..ui.game_scene import View
from ..ui.score_page import ScorePage, ScoreReport, ScoreScene
from .context import ServerContext, room_for_field
from .demos import Demo

INVITATION = "Press any key to play"
_SCENE_SECONDS = 6
_HOLD_SECONDS = 2  # on the first and last positions of a demonstration
_FRAMES_PER_SECOND = 40  # for all the stations in attract mode together
_DEMO_BYTES_PER_CELL = 2  # a rough cost, including cursor movement
_LONGEST_FIRST_FRAME_SECONDS = 30
_LETTERING = (
    "###   ##  ###   ##  ###  ###",
    "#  # #  # #  # #  #  #  #   ",
    "###  #  # ###  #  #  #   ## ",
    "# #  #  # #  # #  #  #     #",
    "#  #  ##  ###   ##   #  ### ",
)
_SUBTITLE = "and its relatives"


class _AttractScene(Scene):
    """One screen of attract mode."""

    def press(self, key: Key) -> None:
        """Never called: in attract mode the station handles every key."""


@dataclass(eq=False)
class _StillScene(_AttractScene, ScoreScene):
    """The title or the best scores, which calls `on_end` when it has been shown for long enough."""

    paint: Callable[[Frame], None]
    on_end: Callable[[], None]

    def draw(self, frame: Frame) -> None:
        self.paint(frame)

    def deadline(self) -> float | None:
        return _SCENE_SECONDS

    def advance(self, now: float) -> None:
        if now >= _SCENE_SECONDS:
            self.on_end()


class _DemoScene(_AttractScene):
    """A screen that plays back a recorded demonstration."""

    def __init__(
        self, endpoint: Endpoint, on_end: Callable[[], None], demo: Demo, context: ServerContext
    ) -> None:
        self._endpoint, self._on_end, self._banner = endpoint, on_end, context.host_options.banner
        self._steps, self._attracting = demo.steps, context.attracting
        rules = catalog.new_match(demo.setup).rules
        self._view: View[object] = catalog.find(demo.setup.game).view(rules, endpoint.abilities)
        self._index, self._next_at = 0, float(_HOLD_SECONDS)

    def needs(self, screen: Size) -> Size:
        return self._view.needs(screen)

    def draw(self, frame: Frame) -> None:
        self._view.draw(frame, self._steps[self._index].state, INVITATION)
        if self._banner() and (row := wordless_edge(frame)) is not None:
            theme = Theme(self._endpoint.abilities)
            style = theme.solid(YELLOW) if theme.coloured else Style.PLAIN
            for text in fit_banner(self._banner(), frame.columns - 3, 1, theme.abilities):
                frame.centre(row, f" {text} ", style)

    def deadline(self) -> float | None:
        return self._next_at

    def advance(self, now: float) -> None:
        if now < self._next_at:
            return
        if self._index + 1 == len(self._steps):
            self._on_end()
            return
        self._index += 1
        coming = self._steps[self._index + 1 : self._index + 2]
        pause = coming[0].delay if coming else _HOLD_SECONDS
        self._next_at = now + max(pause, len(self._attracting) / _FRAMES_PER_SECOND)


class AttractMode:
    """One station's cycle of scenes: the title, a demonstration and the best scores.

    The terminal is set up again for each scene, which repairs any damage to its screen.
    """

    def __init__(self, context: ServerContext, endpoint: Endpoint) -> None:
        self._context, self._endpoint = context, endpoint
        self._banner = context.host_options.banner
        self._scenes = self._all_scenes()
        self.next_scene()

    def next_scene(self) -> None:
        self.scene: Scene = next(self._scenes)
        self.painted_at = system.clock()
        self._endpoint.redraw()

    def _all_scenes(self) -> Iterator[Scene]:
        context, endpoint = self._context, self._endpoint
        for number, name in enumerate(cycle(_demo_order(context.host_options.games)), 1):
            game, room = catalog.find(name), room_for_field(endpoint.size)
            setup = Setup(name, catalog.new_seed(), *game.field_size(room), game.seat({}, "", True))
            context.demos.get(setup)  # This starts its recording.
            yield _StillScene(self._draw_title, self.next_scene)
            if demo := context.demos.get(setup):
                scene, screen = _DemoScene(endpoint, self.next_scene, demo, context), endpoint.size
                if fits(scene.needs(screen), screen) and not self._is_too_slow_for(scene):
                    yield scene
            if keys := [
                key for key in context.scoreboard.tables if key.day in ("", catalog.today())
            ]:
                report = partial(self._score_report, keys[number % len(keys)])
                page = ScorePage(endpoint, report, [INVITATION], {})
                yield _StillScene(page.draw, self.next_scene)

    def _draw_title(self, frame: Frame) -> None:
        theme, width = Theme(self._endpoint.abilities), text_width(frame)
        page = Page(frame, theme, "ROBOTS", len(_LETTERING) + 2, [INVITATION], self._banner())
        block = "█" if theme.abilities.unicode else "#"
        wide = 2 if width >= 2 * len(_LETTERING[0]) and not theme.abilities.slow else 1
        left = page.left + (width - wide * len(_LETTERING[0])) // 2
        for row, line in enumerate(_LETTERING, page.top):
            text = "".join(char * wide for char in line).replace("#", block)
            frame.write(row, left, text, page.keys)
        page.put(len(_LETTERING) + 1, (width - len(_SUBTITLE)) // 2, _SUBTITLE)

    def _is_too_slow_for(self, scene: Scene) -> bool:
        """Whether the line would spend most of the scene's time on drawing its first frame."""
        line, frame = self._endpoint.link.line, self._endpoint.frame()
        if line is None:
            return False
        scene.draw(frame)
        written = sum(len(text) - text.count(" ") for text in frame.lines())
        return written * _DEMO_BYTES_PER_CELL * line.byte_seconds > _LONGEST_FIRST_FRAME_SECONDS

    def _score_report(self, key: TableKey) -> ScoreReport:
        report = table_report(self._context.scoreboard.tables, key)
        return report._replace(banner=self._banner())


def _demo_order(offered: Sequence[str]) -> list[str]:
    """The names of the games to demonstrate: the default game alternates with the others."""
    others = [name for name in reversed(offered) if name != catalog.DEFAULT]
    if not others or catalog.DEFAULT not in offered:
        return list(offered)
    return [name for other in others for name in (catalog.DEFAULT, other)]
