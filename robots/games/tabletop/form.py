"""Who is seated at a board game, and the rows of its form that ask for that."""

from ...engine.options import Option
from ...engine.rules import GivenOptions
from .rules import LEVELS, MOST_SEATS, SEATING

COMPUTERS = Option("computers", kind=int, default=1, label="Computers", cycle=(1, 2, 3, 0))
SKILL = Option("skill", kind=str, choices=LEVELS, label="Their level")
SEATING_ROWS = (
    Option("people", kind=int, label="People", cycle=range(1, MOST_SEATS + 1)),
    COMPUTERS,
    SKILL,
)
_SEATING = [option.name for option in SEATING]


def numbered_players(count: int) -> list[str]:
    return [f"Player{n}" for n in range(1, count + 1)]


def is_seated(options: GivenOptions) -> bool:
    return any(name in options for name in _SEATING)


def solo_options(options: GivenOptions) -> GivenOptions:
    """The options with any other players left out."""
    return {name: options[name] for name in options if name not in _SEATING} | {"solo": True}


def fill_seats(options: GivenOptions, player: str, demo: bool) -> GivenOptions:
    """The options with seats filled: two computers in a demo, or by default one easy opponent."""
    if demo:
        return {**options, "players": [], "computer": ["hard", "medium"], "solo": False}
    opponent = {} if is_seated(options) else {"computer": ["easy"]}
    return {"players": [player], **opponent, **options}


def seating(values: GivenOptions) -> GivenOptions:
    """The options that seat the people and the computers that were chosen in the form."""
    people, computers = values.get("people", 1), values.get("computers", 1)
    assert isinstance(people, int) and isinstance(computers, int)
    computers = min(computers, MOST_SEATS - people)  # People get the seats first.
    return {
        **({"players": numbered_players(people)} if people > 1 else {}),
        "computer": [values.get("skill", LEVELS[0])] * computers,
        "solo": (people, computers) == (1, 0),
    }
