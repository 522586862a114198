"""Attract mode: a title, a demonstration and the best scores, round and round."""

from abc import abstractmethod
from collections.abc import Callable
from itertools import cycle

from ..crt import Frame
from ..crt.endpoint import Endpoint
from ..crt.input.keys import Key
from ..crt.links.host import system
from ..engine import scores
from ..engine.rules import Setup
from ..games import catalog
from ..ui.game_scene import View
from ..ui.pages import Page, text_width
from ..ui.scene import Scene, Size, fits
from ..ui.score_page import ScorePage, ScoreReport
from ..ui.theme import Theme
from .context import ServerContext
from .demos import Demo
from .visit import room_for_field

INVITATION = "Press any key to play"
_CARD_SECONDS = 6
_LAST_MOMENT_SECONDS = 2
_FRAMES_PER_SECOND = 40  # for all the stations in attract mode together
_DEMO_BYTES_PER_CELL = 2  # roughly, for a board that fills what it needs
_LONGEST_FIRST_FRAME_SECONDS = 30
_LETTERING = (
    "###   ##  ###   ##  ###  ###",
    "#  # #  # #  # #  #  #  #   ",
    "###  #  # ###  #  #  #   ## ",
    "# #  #  # #  # #  #  #     #",
    "#  #  ##  ###   ##   #  ### ",
)
_SUBTITLE = "and its relatives"


class _Card(Scene):
    """It tells `over` when it has been seen for long enough."""

    mouse = True

    def __init__(self, endpoint: Endpoint, over: Callable[[], None]) -> None:
        self._endpoint, self._over = endpoint, over

    @abstractmethod
    def draw(self, frame: Frame) -> None: ...

    def press(self, key: Key) -> None:
        """The station takes every key for itself."""

    def deadline(self) -> float | None:
        return _CARD_SECONDS

    def advance(self, now: float) -> None:
        if now >= _CARD_SECONDS:
            self._over()


class _Title(_Card):
    def draw(self, frame: Frame) -> None:
        theme, width = Theme(self._endpoint.abilities), text_width(frame)
        page = Page(frame, theme, "ROBOTS", len(_LETTERING) + 2, [INVITATION])
        block = "█" if theme.abilities.unicode else "#"
        wide = 2 if width >= 2 * len(_LETTERING[0]) and not theme.abilities.slow else 1
        left = page.left + (width - wide * len(_LETTERING[0])) // 2
        for row, line in enumerate(_LETTERING, page.top):
            text = "".join(char * wide for char in line).replace("#", block)
            frame.write(row, left, text, page.keys)
        page.put(len(_LETTERING) + 1, (width - len(_SUBTITLE)) // 2, _SUBTITLE)


class _Scores(_Card):
    def __init__(
        self, endpoint: Endpoint, over: Callable[[], None], best: list[scores.ScoreEntry]
    ) -> None:
        super().__init__(endpoint, over)
        game = best[0].game
        name = catalog.find(game).title if game in catalog.NAMES else game
        table = [scores.Ranked(*each) for each in enumerate(best, 1)]
        standings = ScoreReport(f"The best scores: {name}", [], table, catalog.level_name_of(game))
        self._page = ScorePage(endpoint, standings, [INVITATION], {})

    def draw(self, frame: Frame) -> None:
        self._page.draw(frame)


class _Showing(_Card):
    def __init__(
        self, endpoint: Endpoint, over: Callable[[], None], demo: Demo, context: ServerContext
    ) -> None:
        super().__init__(endpoint, over)
        self._steps, self._audience = demo.steps, context.attracting
        self._view = _view_of(demo.setup, endpoint)
        self._at, self._next_at = 0, float(_LAST_MOMENT_SECONDS)

    def needs(self, screen: Size) -> Size:
        return self._view.needs(screen)

    def draw(self, frame: Frame) -> None:
        self._view.draw(frame, self._steps[self._at].state, INVITATION)

    def deadline(self) -> float | None:
        return self._next_at

    def advance(self, now: float) -> None:
        if now < self._next_at:
            return
        if self._at + 1 == len(self._steps):
            self._over()
            return
        self._at += 1
        coming = self._steps[self._at + 1 : self._at + 2]
        pause = coming[0].delay if coming else _LAST_MOMENT_SECONDS
        self._next_at = now + max(pause, len(self._audience) / _FRAMES_PER_SECOND)


def _view_of(setup: Setup, endpoint: Endpoint) -> View[object]:
    view: View[object] = catalog.find(setup.game).view(
        catalog.new_match(setup).rules, endpoint.abilities
    )
    return view


class Attract:
    """Each card is painted on a screen that is set up afresh, which mends any damage."""

    def __init__(self, context: ServerContext, endpoint: Endpoint) -> None:
        self._context, self._endpoint = context, endpoint
        self._games = cycle(_programme())
        self._cards = cycle((self._title, self._demo, self._scores))
        self._coming: Setup | None = None
        self._rounds = 0
        self.card: Scene
        self.next_card()

    def next_card(self) -> None:
        self.card = next(filter(None, (make() for make in self._cards)))
        self.painted_at = system.clock()
        self._endpoint.redraw()

    def _title(self) -> Scene:
        self._coming = self._setup(next(self._games))
        self._context.demos.like(self._coming, system.clock())  # to have it ready in time
        return _Title(self._endpoint, self.next_card)

    def _setup(self, name: str) -> Setup:
        game, seed = catalog.find(name), catalog.new_seed()
        room = room_for_field((self._endpoint.rows, self._endpoint.columns))
        return Setup(name, seed, *game.field_size(room), game.seat({}, "", True))

    def _demo(self) -> Scene | None:
        endpoint, screen = self._endpoint, (self._endpoint.rows, self._endpoint.columns)
        demo = self._coming and self._context.demos.like(self._coming, system.clock())
        if not demo:
            return None
        showing = _Showing(endpoint, self.next_card, demo, self._context)
        if not fits(showing.needs(screen), screen) or self._is_too_slow_for(showing):
            return None
        return showing

    def _is_too_slow_for(self, card: Scene) -> bool:
        """Whether the next repaint would come before the card had been seen."""
        line, frame = self._endpoint.link.line, self._endpoint.frame()
        if line is None:
            return False
        card.draw(frame)
        inked = sum(len(text) - text.count(" ") for text in frame.lines())
        return inked * _DEMO_BYTES_PER_CELL * line.byte_seconds > _LONGEST_FIRST_FRAME_SECONDS

    def _scores(self) -> Scene | None:
        tables = self._context.scoreboard.tables
        today = scores.daily_field(catalog.today())
        names = sorted(n for n in tables if n[1] == today or not scores.is_daily(n[1]))
        if not names:
            return None
        self._rounds += 1
        return _Scores(self._endpoint, self.next_card, tables[names[self._rounds % len(names)]])


def _programme() -> list[str]:
    """The game that gives its name to all this comes first, and again after every other."""
    others = [name for name in reversed(catalog.NAMES) if name != catalog.DEFAULT]
    return [name for other in others for name in (catalog.DEFAULT, other)]
