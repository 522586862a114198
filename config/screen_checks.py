"""Test and amend: show each pattern, and go to the answer at fault."""

from .draft import Draft
from .patterns import ORDER, Check, checks, fresh
from .questions import QUESTIONS, interview
from .talk import Back, Talk
from .wire import Target

_LOOK = "Look at the terminal's screen. BACK shows the test before this one."
_ALSO_SUSPECT = {"highlight": ("plain",), "erase_line": ("erase_line_delay",)}


def run_checks(talk: Talk, draft: Draft, target: Target) -> bool:
    """Go through every check, amending `draft`. Returns whether all of them passed in the end."""
    with target.open() as wire:
        wire.write(wire.controls(draft.build()).get("init"))
    try:
        at = 0
        while at < len(applicable := list(checks(draft.build()))):
            try:
                if _passes(talk, draft, target, applicable[at]):
                    at += 1
                elif not _amend(talk, draft, applicable[at]):
                    return False
            except Back:
                at = max(0, at - 1)
        return True
    finally:
        with target.open() as wire:
            controls = wire.controls(draft.build())
            wire.link.send_all(controls.plain() + fresh(controls) + controls.get("reset"))


def _passes(talk: Talk, draft: Draft, target: Target, check: Check) -> bool:
    while True:
        with target.open() as wire:
            wire.write(check.draw(wire.controls(draft.build())))
        label = f"[{check.name.replace('_', ' ')}] {check.question}"
        if check is not ORDER:
            return talk.confirm(label, _LOOK)
        answer = talk.choose(label, _LOOK, ("across", "down", "neither"), "across")
        if answer != "down" or draft.addressing is None:
            return answer == "across"
        talk.say("Then row and column are the wrong way round.")
        draft.readdress(row_first=not draft.addressing.row_first)
        interview(talk, draft, ["order"])


def _amend(talk: Talk, draft: Draft, check: Check) -> bool:
    """Change or drop what failed. Returns False if the user stops the test."""
    suspects = check.suspects
    if check.optional and check.name in QUESTIONS:
        suspects = (check.name, *_ALSO_SUSPECT.get(check.name, ()))
    choices = [*["change"] * bool(suspects), *["drop"] * check.optional, "stop"]
    choice = talk.choose(
        f"Something is wrong: {', '.join(choices[:-1])} it, or stop",
        "CHANGE asks again for the answers that may be at fault. DROP does without this "
        "capability, which the games can. STOP ends the test.",
        choices,
        "drop" if check.optional else "change",
    )
    if choice == "drop":
        draft.drop(check.name)
    elif choice == "change":
        interview(talk, draft, suspects)
    return choice != "stop"
