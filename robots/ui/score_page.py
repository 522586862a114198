"""The page that shows a score table, after a game or from the menu."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ..crt import Frame
from ..crt.input.keys import Key
from ..crt.widgets.pages import Page, text_width, wrap
from ..crt.widgets.scene import Display, Scene, first_fitting, normalise_key
from ..crt.widgets.theme import Theme
from ..engine.scores import BEST, MAX_NAME, Ranked, ScoreEntry

PLAY_AGAIN = (
    "Play again? (y/n, or o for other games)  [Yes] [No] [Other games]",
    "Play again? (y/n/o)  [Yes] [No] [Other games]",
    "Play again? [Yes] [No] [Other]",
)
GO_BACK = ("Press Return to go back",)
_NARROW = 50


class ScoreReport(NamedTuple):
    """The content of a `ScorePage`."""

    title: str
    paragraphs: Sequence[str]  # shown above the table
    table: Sequence[Ranked] = ()
    level_name: str = "Level"
    own_id: str = ""  # the entry to highlight, which is shown even if space is short
    banner: Sequence[str] = ()


class ScoreScene(Scene):
    """A scene that shows scores, and so must be drawn again when they change."""


class ScorePage(ScoreScene):
    """A scene that shows a few paragraphs, as much of a score table as fits, and a prompt."""

    redraw_key = "r"

    def __init__(
        self,
        display: Display,
        report: Callable[[], ScoreReport],
        prompts: Sequence[str],
        actions: Mapping[str, Callable[[], str | None]],
    ) -> None:
        """`report` is called for each drawing. The first of the `prompts` that fits is shown.

        `actions` are by key. One that fails returns the reason, which is shown.
        """
        self._display, self._report = display, report
        self._prompts, self._actions = prompts, actions
        self._refusal = ""

    def draw(self, frame: Frame) -> None:
        title, paragraphs, table, level_name, own_id, banner = self._report()
        width = text_width(frame)
        prompt = wrap(self._refusal, width)[:3] if self._refusal else []
        prompt.append(first_fitting(width, *self._prompts))
        lines = (
            wrap("\n".join(paragraphs), width)[: frame.rows - 1 - len(prompt)] if paragraphs else []
        )
        room = max(0, frame.rows - 2 - len(lines) - len(prompt))
        own = [each for each in table if each.entry.id == own_id][:room]
        others = [each for each in table if each.rank <= BEST and each not in own]
        shown = sorted([*own, *others[: room - len(own)]], key=lambda each: each.rank)
        gap = int(bool(lines and shown) and room > len(shown))
        top = len(lines) + gap + bool(shown)
        page = Page(frame, Theme(self._display.abilities), title, top + len(shown), prompt, banner)
        for row, line in enumerate(lines):
            page.put(row, 0, line, page.body if row else page.strong)
        if shown:
            page.put(
                top - 1, 0, _columns(width, "", "Score", level_name, "Name", "Date"), page.quiet
            )
        for row, (rank, entry) in enumerate(shown, top):
            line = _row(width, rank, entry)
            if entry.id == own_id:
                page.highlight(row, ">" + line[1:])
            else:
                page.put(row, 0, line)

    def press(self, key: Key) -> None:
        action = self._actions.get(str(normalise_key(key)))
        self._refusal = (action() or "") if action else ""


def _row(width: int, rank: int, entry: ScoreEntry) -> str:
    marks = f"  ({', '.join(entry.marks)})" if entry.marks else ""
    return _columns(width, rank, entry.score, entry.level or "", entry.name, entry.date + marks)


def _columns(width: int, rank: object, score: object, level: object, name: str, rest: str) -> str:
    name_width = MAX_NAME if width > _NARROW else MAX_NAME // 2 + 2
    return f" {rank:>3} {score:>6} {level:>6}  {name[:name_width]:{name_width}} {rest}"
