"""The text around a chase game's field: the figures, the news, and the keys on offer."""

from collections.abc import Sequence

from ...crt import Frame, Style
from ...crt.widgets.pages import wrap
from ...crt.widgets.prompt import put_prompt
from ...crt.widgets.scene import first_fitting
from ...crt.widgets.theme import GREEN, RED, WHITE, Theme
from .presentation import FieldLayout, Presentation
from .rules import ChaseRules, ChaseState, MoveEvents

_HELP = ("Press ? for help", "? for help", "?=help")
_GAP = "  "
_NEWS_WIDTH = 23
_WIDEST_LINE = 79
# Each cause of death in full, and for a narrow screen.
_DEATHS = {
    "mine": ("you stepped on a mine", "mine"),
    "collision": ("you ran into a robot", "robot"),
    "robot": ("a robot caught you", "robot"),
    "fast robot": ("caught by a fast robot", "robot"),
}
_ACTIONS = {
    "teleport": "Teleported",
    "fast": "Fast teleport",
    "safe": "Safe teleport",
    "sonic": "Screwdriver",
}
_WAIT, _RISKY_WAIT = "w wait", "w wait to death"
# The keys that are offered, the most needed first: each one's label, key and move.
_OFFERS = (
    ("space relocate", " ", "relocate"),
    ("t teleport", "t", "teleport"),
    ("s safe", "s", "safe"),
    ("p pause", "p", "tick"),
    ("o menu", "o", ""),
    (_WAIT, "w", "wait"),
    (_RISKY_WAIT, "w", "wait"),
    ("a hint", "a", ""),
    ("q quit", "q", ""),
)
_OFFERED_KEYS = {_HELP[1]: "?"} | {label: key for label, key, _ in _OFFERS}


def _news(events: MoveEvents, *, slow: bool) -> list[str]:
    """What the last move did, in its longest wording first; empty if there is nothing to tell."""
    action = _ACTIONS.get(events.move, "")
    if slow:  # Kills are left out to save bytes, since the figures show them.
        return ["Teleported" if events.jumped_from is not None else action] if action else []
    if events.killed:
        robots = "1 robot" if events.killed == 1 else f"{events.killed} robots"
        kills = f"{robots} destroyed, +{events.points}"
        short = f"{events.killed} destroyed"
        return [f"{action}: {kills}", f"{action}: {short}", short] if action else [kills, short]
    if action:
        return [action]
    # A relocation has no news: the field shows it, and the offer of another matters more.
    return ["Robots merged"] if events.merged else []


class StatusDisplay:
    """Draws the figures, the news and the keys on offer wherever the layout has room for them."""

    def __init__(self, rules: ChaseRules, presentation: Presentation, theme: Theme) -> None:
        self._rules, self._presentation, self._theme = rules, presentation, theme
        self.offers_hints = not rules.options.race
        self.shows_offers = True
        self.offers_beside_messages = False  # Those of a replay or a question have other keys.
        self._slow = theme.abilities.slow
        self._heading = Style.BOLD if theme.coloured else Style.PLAIN
        self._key_cap = theme.tint(WHITE)

    def draw(
        self, frame: Frame, layout: FieldLayout, state: ChaseState, events: MoveEvents, message: str
    ) -> None:
        figures = self._figures(state)
        style, offers, has_offers = Style.PLAIN, [], state.phase == "playing"
        if message:
            wordings = [message]
            has_offers &= self.offers_beside_messages
        elif state.phase != "playing":
            wordings = self._outcome(state, events)
            if not self._slow:
                style = self._theme.solid(RED if state.phase == "dead" else GREEN)
        else:
            wordings = _news(events, slow=self._slow) or list(_HELP)
        if has_offers and self.shows_offers and not self._slow:
            offers = self._offers(state)
            if not message and wordings[0] != _HELP[0]:
                offers.insert(0, _HELP[1])
        below, right = layout.top + layout.height, layout.left + layout.width
        if layout.above:
            choices = [_GAP.join(figures).strip(), self._brief(state)]
            text = first_fitting(frame.columns - 1, *choices)
            frame.put(layout.top - 1, _centred(frame, layout, len(text)), text, self._heading)
        elif layout.beside:
            for row, line in enumerate(figures, 1):
                frame.put(row, right + 1, line)
        else:
            is_prompt = bool(message) or state.phase != "playing"
            pairs = self._line_choices(state, figures, wordings, is_prompt=is_prompt)
            self._draw_last_row(frame, pairs, style, offers)
            return
        if below < frame.rows:
            text = first_fitting(frame.columns - 1, *wordings)
            if offers:  # Pad the news, so that the offers stay in place when it changes.
                text = f"{text:{_NEWS_WIDTH}}"
            offers = _fitting(offers, min(frame.columns - 1, _WIDEST_LINE) - len(text))
            left = _centred(frame, layout, len(text) + _width(offers))
            put_prompt(frame, below, left, text, style)
            self._draw_offers(frame, below, left + len(text) + len(_GAP), offers)
            return
        text = _HELP[1] if wordings[0] == _HELP[0] else wordings[0]
        for row, line in enumerate(wrap(text, frame.columns - right - 2), len(figures) + 2):
            put_prompt(frame, row, right + 1, line, style)
        for row, label in enumerate(offers, layout.height - 1 - len(offers)):
            self._draw_offers(frame, row, right + 1, [label])

    def _draw_last_row(
        self, frame: Frame, choices: Sequence[tuple[str, str]], style: int, offers: Sequence[str]
    ) -> None:
        """Draw the first of `choices` that fits, and as many offers as fit after it."""
        row, width = frame.rows - 1, frame.columns - 1
        start, text = next((each for each in choices if len("".join(each)) <= width), choices[-1])
        frame.put(row, 0, start.ljust(width)[:width])
        put_prompt(frame, row, len(start), text[: max(0, width - len(start))], style)
        offers = _fitting(offers, width - len(start + text))
        self._draw_offers(frame, row, width - _width(offers) + len(_GAP), offers)

    def _draw_offers(self, frame: Frame, row: int, column: int, offers: Sequence[str]) -> None:
        """Draw a row of buttons, each with its key shaded as in the board games."""
        for label in offers:
            frame.put(row, column, label)
            if self._theme.rich:
                frame.put(row, column - 1, f" {label.split()[0]} ", self._key_cap)
            frame.add_button(row, column - 1, len(label) + 1, _OFFERED_KEYS[label])
            column += len(label + _GAP)

    def _figures(self, state: ChaseState) -> list[str]:
        """The level, robots and score, each padded so that a change does not move the others."""
        figures = [
            f"{self._presentation.level_name} {state.level:<2}",
            f"Robots {state.position.robots.bit_count():<3}",
            f"Score {state.score:<5}",
        ]
        if self._rules.variant.safe_teleports:
            figures.append(f"Safe {state.safe_teleports:<2}")
        return figures

    def _brief(self, state: ChaseState) -> str:
        """The figures, abbreviated for a narrow screen."""
        robots = f"{self._presentation.robot}{state.position.robots.bit_count()}"
        safe = f" Safe {state.safe_teleports}" if self._rules.variant.safe_teleports else ""
        return f"{self._presentation.level_name[0]}{state.level} {robots} Score {state.score}{safe}"

    def _outcome(self, state: ChaseState, events: MoveEvents) -> list[str]:
        """How a level ended, in its longest wording first."""
        if events.death:
            return [f"You died: {cause}. Press Return" for cause in _DEATHS[events.death]]
        cleared = f"{self._presentation.level_name} cleared!"
        outcome = {"dead": "You died.", "won": "You win!"}.get(state.phase, cleared)
        return [f"{outcome} Press Return"]

    def buttons(self, state: ChaseState) -> list[tuple[str, str]]:
        """The label and the key of every offer."""
        return [(label, _OFFERED_KEYS[label]) for label in self._offers(state)] + [("? help", "?")]

    def _offers(self, state: ChaseState) -> list[str]:
        """The labels of the keys that are of use in this state."""
        rules, has_button = self._rules, self._presentation.panel_width > 0
        hidden = {"a": not self.offers_hints, " ": not state.fresh, "t": has_button}
        other_wait = _WAIT if rules.variant.rewards_waiting else _RISKY_WAIT
        return [
            label
            for label, key, move in _OFFERS
            if label != other_wait and not hidden.get(key) and (not move or rules.offers(move))
        ]

    def _line_choices(
        self, state: ChaseState, figures: Sequence[str], wordings: Sequence[str], *, is_prompt: bool
    ) -> list[tuple[str, str]]:
        """The pairs of figures and text that could share the last row, the best first.

        The figures are left out only to make room for a prompt.
        """
        brief = self._brief(state)
        full, tight = _GAP.join(figures) + _GAP, _GAP.join(map(str.strip, figures)) + _GAP
        if is_prompt:
            return [(start, text) for text in wordings for start in (full, tight, brief + _GAP, "")]
        if wordings[0] == _HELP[0]:
            return [*zip((full, tight, brief + " "), _HELP, strict=True), (brief, "")]
        choices = [(start, text) for start in (full, tight, brief + _GAP) for text in wordings]
        if self._slow:  # Keep the offer of help in place, so that it need not be sent again.
            choices.insert(0, (full, _HELP[0] + _GAP + wordings[0]))
        return [*choices, (brief, "")]


def _width(offers: Sequence[str]) -> int:
    """The columns that these labels take, each after a gap."""
    return sum(len(_GAP + label) for label in offers)


def _fitting(offers: Sequence[str], room: int) -> list[str]:
    return [label for count, label in enumerate(offers, 1) if _width(offers[:count]) <= room]


def _centred(frame: Frame, layout: FieldLayout, width: int) -> int:
    """The first column of a text that is centred on the field, and kept on the screen."""
    left = layout.left + (layout.width - width) // 2
    return max(0, min(left, frame.columns - 1 - width))
