"""A score table on the screen: after a game, with the offer of another, or from the menu."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ..crt import Click, Frame
from ..crt.input.keys import Key
from ..engine.scores import BEST, MAX_NAME, Ranked, ScoreEntry
from .pages import Page, text_width, wrap
from .scene import Display, Scene, clicked_key, first_fitting, normalise_key
from .theme import Theme

PLAY_AGAIN = (
    "Play again? (y/n, or o for other games)  [Yes] [No] [Other games]",
    "Play again? (y/n/o)  [Yes] [No] [Other games]",
    "Play again? [Yes] [No] [Other]",
)
GO_BACK = ("Press Return to go back",)
_BUTTONS = {"[Yes]": "y", "[No]": "n", "[Other games]": "o", "[Other]": "o", GO_BACK[0]: "enter"}
_NARROW = 50


class ScoreReport(NamedTuple):
    title: str
    news: Sequence[str]  # paragraphs above the table
    table: Sequence[Ranked] = ()
    stage: str = "Level"
    own_id: str = ""


class ScorePage(Scene):
    mouse = True

    def __init__(
        self,
        display: Display,
        standings: ScoreReport,
        prompts: Sequence[str],
        actions: Mapping[str, Callable[[], str | None]],
    ) -> None:
        """`prompts` are the longest first. An action may say why it cannot be done."""
        self._display, self._standings = display, standings
        self._prompts, self._actions = prompts, actions
        self._refusal = ""

    def draw(self, frame: Frame) -> None:
        title, news, table, stage, own_id = self._standings
        width = text_width(frame)
        prompt = [*wrap(self._refusal, width)][: 3 * bool(self._refusal)]
        prompt.append(first_fitting(width, *self._prompts))
        lines = wrap("\n".join(news), width)[: frame.rows - 1 - len(prompt)] if news else []
        room = max(0, frame.rows - 2 - len(lines) - len(prompt))
        own = [each for each in table if each.entry.id == own_id][:room]
        others = [each for each in table if each.rank <= BEST and each not in own]
        shown = sorted([*own, *others[: room - len(own)]], key=lambda each: each.rank)
        gap = int(bool(lines and shown) and room > len(shown))
        top = len(lines) + gap + bool(shown)
        page = Page(frame, Theme(self._display.abilities), title, top + len(shown), prompt)
        for row, line in enumerate(lines):
            page.put(row, 0, line, page.body if row else page.strong)
        if shown:
            page.put(top - 1, 0, _columns(width, "", "Score", stage, "Name", "Date"), page.quiet)
        for row, (rank, entry) in enumerate(shown, top):
            line = _row(width, rank, entry)
            if entry.id == own_id:
                page.mark(row, ">" + line[1:])
            else:
                page.put(row, 0, line)

    def press(self, key: Key) -> None:
        if isinstance(key, Click):
            key = clicked_key(self, self._display, key, _BUTTONS) or key
        key, self._refusal = normalise_key(key), ""
        if key in ("r", "ctrl-l"):
            self._display.redraw()
        elif action := self._actions.get(str(key)):
            self._refusal = action() or ""


def _row(width: int, rank: int, entry: ScoreEntry) -> str:
    marks = f"  ({', '.join(entry.marks)})" if entry.marks else ""
    return _columns(width, rank, entry.score, entry.level or "", entry.name, entry.date + marks)


def _columns(width: int, rank: object, score: object, level: object, name: str, rest: str) -> str:
    name_width = MAX_NAME if width > _NARROW else MAX_NAME // 2 + 2
    return f" {rank:>3} {score:>6} {level:>6}  {name[:name_width]:{name_width}} {rest}"
