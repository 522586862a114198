"""The text around a chase game's field: the figures, the news, and the keys on offer."""

from collections.abc import Sequence

from ...crt import Frame, Style
from ...ui.pages import wrap
from ...ui.scene import first_fitting
from ...ui.theme import GREEN, RED, Theme
from .presentation import FieldLayout, Presentation
from .rules import ChaseRules, ChaseState, MoveEvents

# In full, and for a narrow screen.
_DEATHS = {
    "mine": ("you stepped on a mine", "mine"),
    "collision": ("you ran into a robot", "robot"),
    "robot": ("a robot caught you", "robot"),
    "fast robot": ("caught by a fast robot", "robot"),
}
_DEEDS = {
    "teleport": "Teleported",
    "fast": "Fast teleport",
    "safe": "Safe teleport",
    "sonic": "Screwdriver",
}
# The keys that are offered, the most needed first: each one's label, key and move.
_OFFERS = (
    ("space relocate", " ", "relocate"),
    ("t teleport", "t", "teleport"),
    ("s safe", "s", "safe"),
    ("p pause", "p", "tick"),
    ("o menu", "o", ""),
    ("w wait", "w", "wait"),
    ("a hint", "a", ""),
    ("q quit", "q", ""),
)
OFFERED_KEYS = {label: key for label, key, _ in _OFFERS}


def _figures(rules: ChaseRules, presentation: Presentation, state: ChaseState) -> list[str]:
    """Padded, so that a change in one does not move the others."""
    robots = (state.position.slow | state.position.fast).bit_count()
    usual = [
        f"{presentation.level_name} {state.level:<2}",
        f"Robots {robots:<3}",
        f"Score {state.score:<5}",
    ]
    return [*usual, f"Safe {state.safe_teleports:<2}"] if rules.variant.safe_teleports else usual


def _brief_figures(rules: ChaseRules, presentation: Presentation, state: ChaseState) -> str:
    robots = (state.position.slow | state.position.fast).bit_count()
    level = f"{presentation.level_name[0]}{state.level}"
    brief = f"{level} {presentation.robot}{robots} Score {state.score}"
    return f"{brief} Safe {state.safe_teleports}" if rules.variant.safe_teleports else brief


def _outcome(presentation: Presentation, state: ChaseState, events: MoveEvents) -> list[str]:
    """How a level ended, in its longest wording first."""
    if state.phase == "dead":
        causes = _DEATHS[events.death] if events.death else ()
        return [f"You died: {cause}. Press Return" for cause in causes] or [
            "You died. Press Return"
        ]
    return [
        f"{'You win' if state.phase == 'won' else f'{presentation.level_name} cleared'}! Press Return"
    ]


def _news(events: MoveEvents, *, slow: bool) -> list[str]:
    """What the last move did, in its longest wording first. It may have done nothing to tell."""
    deed = _DEEDS.get(events.move, "")
    if slow:  # The figures tell of kills, at no further cost.
        return ["Teleported" if events.jumped_from is not None else deed] if deed else []
    if events.killed:
        robots = f"{events.killed} robot{'s' * (events.killed != 1)}"
        kills = f"{robots} destroyed, +{events.points}"
        short = f"{events.killed} destroyed"
        return [f"{deed}: {kills}", f"{deed}: {short}", short] if deed else [kills, short]
    if events.move == "sonic":
        return [f"{deed}: no robot in reach", "None in reach"]
    if events.move == "relocate":
        return []  # The field shows it, and the offer of another matters more.
    return [deed] if deed else ["Robots merged"] * bool(events.merged)


def _offers(rules: ChaseRules, presentation: Presentation, state: ChaseState) -> list[str]:
    def is_useful(key: str, move: str) -> bool:
        if key == "a":
            return not rules.options.race
        if move == "relocate" and not state.fresh:
            return False
        return not move or (
            rules.offers(move) and not (presentation.has_panel and move == "teleport")
        )

    return [label for label, key, move in _OFFERS if is_useful(key, move)]


_HELP = ("Press ? for help", "? for help", "?=help")
_GAP = "  "
_NEWS_WIDTH = 23
_WIDEST_LINE = 79


class StatusDisplay:
    def __init__(self, rules: ChaseRules, presentation: Presentation, theme: Theme) -> None:
        self._rules, self._presentation, self._theme = rules, presentation, theme
        self._slow = theme.abilities.slow

    def draw(
        self, frame: Frame, layout: FieldLayout, state: ChaseState, events: MoveEvents, message: str
    ) -> None:
        figures = _figures(self._rules, self._presentation, state)
        style, offers = Style.PLAIN, []
        if message:
            wordings = [message]
        elif state.phase != "playing":
            wordings = _outcome(self._presentation, state, events)
            if not self._slow:
                style = self._theme.solid(RED if state.phase == "dead" else GREEN)
        else:
            wordings = _news(events, slow=self._slow) or list(_HELP)
            offers = [] if self._slow else _offers(self._rules, self._presentation, state)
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

    def _brief(self, state: ChaseState) -> str:
        return _brief_figures(self._rules, self._presentation, state)

    def _line_choices(
        self, state: ChaseState, figures: Sequence[str], wordings: Sequence[str], *, is_prompt: bool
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


def _centre(
    frame: Frame, layout: FieldLayout, row: int, texts: Sequence[str], style: int = 0
) -> None:
    text = first_fitting(frame.columns - 1, *texts)
    left = layout.left + (layout.width - len(text)) // 2
    frame.put(row, max(0, min(left, frame.columns - 1 - len(text))), text, style)
