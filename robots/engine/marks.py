"""Which options mark a score, because they make it hard to compare."""

from .rules import GivenOptions

DAILY = "daily"  # the mark of a day's puzzle
PRACTISED = "practised"  # and of any try at it but the first
# The options that change the deal, the rules or the clock, each with the value that does not.
MARKED = {
    "level": 1,
    "fair": False,
    "growth": "exponential",
    "tick": 1,
    "board": None,
    "chips": None,
    "least": 1,
    "expert": False,
    "clear_robot": False,
    "no_turn": False,
}
# Every other option, and why it leaves no mark.
UNMARKED = {
    "safe": "it refuses only what a careful player would not do",
    "auto_teleport": "it makes a move that the player could make",
    "race": "its deals are as random as any",
    "jump": "it changes only what is drawn",
    "practice": "an undo is marked when it is used, and solo puzzles forgive steps anyway",
    "solo": "every score of a board game is a solo score",
    "players": "a game between players has no score",
    "computer": "a game between players has no score",
    "timer": "solo puzzles have no clock, and other board games no score",
}


def option_marks(options: GivenOptions) -> list[str]:
    changed = (name for name, usual in MARKED.items() if options.get(name, usual) != usual)
    return [name.replace("_", "-") for name in changed]
