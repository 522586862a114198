"""The page that shows a score table, after a game or from the menu."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ..crt import Frame
from ..crt.input.keys import Key
from ..crt.widgets.pages import Page, text_width, wrap
from ..crt.widgets.scene import Display, Scene, first_fitting, normalise_key
from ..crt.widgets.theme import Theme
from ..engine.scores import BEST, Ranked, ScoreEntry
from .score_columns import format_table, marks_in_words

PLAY_AGAIN = (
    "Play again? (y/n, or o for other games)  [Yes] [No] [Other games]",
    "Play again? (y/n/o)  [Yes] [No] [Other games]",
    "Play again? [Yes] [No] [Other]",
)
GO_BACK = ("Press Return to go back",)
_NARROW = 31  # The columns give up no room below this for the marks.


class ScoreReport(NamedTuple):
    """The content of a `ScorePage`."""

    title: str
    paragraphs: Sequence[str]  # shown above the table
    table: Sequence[ScoreEntry] = ()  # best first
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
        own = [Ranked(n, entry) for n, entry in enumerate(table, 1) if entry.id == own_id][:room]
        others = [Ranked(n, entry) for n, entry in enumerate(table[:BEST], 1) if entry.id != own_id]
        shown = sorted([*own, *others[: room - len(own)]], key=lambda each: each.rank)
        gap = int(bool(lines and shown) and room > len(shown))
        top = len(lines) + gap + bool(shown)
        page = Page(frame, Theme(self._display.abilities), title, top + len(shown), prompt, banner)
        for row, line in enumerate(lines):
            page.put(row, 0, line, page.body if row else page.strong)
        if not shown:
            return
        headings, *rows = _lines(shown, level_name, width)
        page.put(top - 1, 0, headings, page.quiet)
        for row, ((_, entry), line) in enumerate(zip(shown, rows, strict=True), top):
            if entry.id == own_id:
                page.highlight(row, ">" + line.removeprefix(" "))
            else:
                page.put(row, 0, line)

    def press(self, key: Key) -> None:
        action = self._actions.get(str(normalise_key(key)))
        self._refusal = (action() or "") if action else ""


def _lines(table: Sequence[Ranked], level_name: str, width: int) -> list[str]:
    """The headings and the rows. Each row ends with as many of its marks as fit."""
    marks = ["", *(marks_in_words(entry) for _, entry in table)]
    wanted = max(len(words) + 2 if words else 0 for words in marks)
    lines = format_table(
        table, level_name, max(min(width, _NARROW), width - min(wanted, width // 3))
    )
    room = width - Frame.width_of(lines[0]) - 2
    if room < len("seeded, ..."):
        return lines
    shortened = (_shorten(words, room) for words in marks)
    return [f"{line}  {words}".rstrip() for line, words in zip(lines, shortened, strict=True)]


def _shorten(marks: str, room: int) -> str:
    """Leave out whole marks from the end."""
    if len(marks) <= room:
        return marks
    kept, comma, _ = marks[: room - len("...")].rpartition(", ")
    return f"{kept}{comma}..."
