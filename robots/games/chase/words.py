"""What a chase game says: its figures, its news, and the keys that it offers."""

from .events import Events
from .look import Look
from .rules import Chase, State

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


def figures(rules: Chase, look: Look, state: State) -> list[str]:
    """Padded, so that a change in one does not move the others."""
    robots = (state.position.slow | state.position.fast).bit_count()
    usual = [
        f"{look.level_name} {state.level:<2}",
        f"Robots {robots:<3}",
        f"Score {state.score:<5}",
    ]
    return [*usual, f"Safe {state.safe_teleports:<2}"] if rules.variant.safe_teleports else usual


def brief_figures(rules: Chase, look: Look, state: State) -> str:
    robots = (state.position.slow | state.position.fast).bit_count()
    brief = f"{look.level_name[0]}{state.level} {look.robot}{robots} Score {state.score}"
    return f"{brief} Safe {state.safe_teleports}" if rules.variant.safe_teleports else brief


def outcome(look: Look, state: State, events: Events) -> list[str]:
    """How a level ended, in its longest wording first."""
    if state.phase == "dead":
        causes = _DEATHS[events.death] if events.death else ()
        return [f"You died: {cause}. Press Return" for cause in causes] or [
            "You died. Press Return"
        ]
    return [f"{'You win' if state.phase == 'won' else f'{look.level_name} cleared'}! Press Return"]


def news(events: Events, *, slow: bool) -> list[str]:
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


def offers(rules: Chase, look: Look, state: State) -> list[str]:
    def is_useful(key: str, move: str) -> bool:
        if key == "a":
            return not rules.options.race
        if move == "relocate" and not state.fresh:
            return False
        return not move or (rules.offers(move) and not (look.has_panel and move == "teleport"))

    return [label for label, key, move in _OFFERS if is_useful(key, move)]
