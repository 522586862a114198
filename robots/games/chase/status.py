"""Drawing a chase game's figures, news and keys around its field."""

from collections.abc import Sequence

from ...crt import Frame, Style
from ...ui.pages import wrap
from ...ui.scene import first_fitting
from ...ui.theme import GREEN, RED, Theme
from . import words
from .events import Events
from .look import Layout, Look
from .rules import Chase, State

_HELP = ("Press ? for help", "? for help", "?=help")
_GAP = "  "
_NEWS_WIDTH = 23
_WIDEST_LINE = 79


class Status:
    def __init__(self, rules: Chase, look: Look, theme: Theme) -> None:
        self._rules, self._look, self._theme = rules, look, theme
        self._slow = theme.abilities.slow

    def draw(
        self, frame: Frame, layout: Layout, state: State, events: Events, message: str
    ) -> None:
        figures = words.figures(self._rules, self._look, state)
        style, offers = Style.PLAIN, []
        if message:
            wordings = [message]
        elif state.phase != "playing":
            wordings = words.outcome(self._look, state, events)
            if not self._slow:
                style = self._theme.solid(RED if state.phase == "dead" else GREEN)
        else:
            wordings = words.news(events, slow=self._slow) or list(_HELP)
            offers = [] if self._slow else words.offers(self._rules, self._look, state)
            if offers and wordings[0] != _HELP[0]:
                offers.insert(0, _HELP[1])
        below, right = layout.top + layout.height, layout.left + layout.width
        if layout.above:
            _centre(frame, layout, layout.top - 1, [_GAP.join(figures).strip(), self._brief(state)])
        elif layout.beside:
            for row, line in enumerate(figures, 1):
                frame.put(row, right + 1, line)
        else:
            is_prompt = bool(message) or state.phase != "playing"
            choices = self._line_choices(state, figures, wordings, is_prompt=is_prompt)
            _draw_line(frame, choices, style, offers)
            return
        if below < frame.rows:
            text = first_fitting(frame.columns - 1, *wordings)
            if offers:  # They stay where they are when the usual news comes and goes.
                text = f"{text:{_NEWS_WIDTH}}"
                text += _fitting(offers, min(frame.columns - 1, _WIDEST_LINE) - len(text))
            _centre(frame, layout, below, [text], style)
            return
        text = _HELP[1] if wordings[0] == _HELP[0] else wordings[0]
        for row, line in enumerate(wrap(text, frame.columns - right - 2), len(figures) + 2):
            frame.put(row, right + 1, line, style)
        for row, label in enumerate(offers, layout.height - 1 - len(offers)):
            frame.put(row, right + 1, label)

    def _brief(self, state: State) -> str:
        return words.brief_figures(self._rules, self._look, state)

    def _line_choices(
        self, state: State, figures: Sequence[str], wordings: Sequence[str], *, is_prompt: bool
    ) -> list[tuple[str, str]]:
        """Figures and the words after them, the best first. Only a prompt may oust the figures."""
        brief = self._brief(state)
        full, tight = _GAP.join(figures) + _GAP, _GAP.join(map(str.strip, figures)) + _GAP
        if is_prompt:
            return [(start, text) for text in wordings for start in (full, tight, brief + _GAP, "")]
        if wordings[0] == _HELP[0]:
            return [*zip((full, tight, brief + " "), _HELP, strict=True), (brief, "")]
        choices = [(start, text) for start in (full, tight, brief + _GAP) for text in wordings]
        if self._slow:  # Leaving the usual words where they are spares sending them again.
            choices.insert(0, (full, _HELP[0] + _GAP + wordings[0]))
        return [*choices, (brief, "")]


def _draw_line(
    frame: Frame, choices: Sequence[tuple[str, str]], style: int, offers: Sequence[str]
) -> None:
    """Everything on the last row, as far as it fits."""
    row, width = frame.rows - 1, frame.columns - 1
    start, text = next((each for each in choices if len("".join(each)) <= width), choices[-1])
    labels = _fitting(offers, width - len(start + text))
    frame.put(row, 0, f"{start + text:{width - len(labels)}}{labels}"[:width])
    if style:
        frame.put(row, len(start), text[:width], style)


def _fitting(offers: Sequence[str], room: int) -> str:
    """As many labels as fit, each after a gap."""
    text = ""
    for label in offers:
        if len(text + _GAP + label) > room:
            break
        text += _GAP + label
    return text


def _centre(frame: Frame, layout: Layout, row: int, texts: Sequence[str], style: int = 0) -> None:
    text = first_fitting(frame.columns - 1, *texts)
    left = layout.left + (layout.width - len(text)) // 2
    frame.put(row, max(0, min(left, frame.columns - 1 - len(text))), text, style)
