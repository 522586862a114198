"""Changing one answer at a time."""

import re
from collections.abc import Iterator

from robots.crt import CrtError
from robots.crt.describe.capabilities import ATTRIBUTES, PAIRS
from robots.crt.errors import suggest

from .draft import Draft
from .prompter import Back, Prompter
from .questions import QUESTIONS, USUAL, interview, take_answer

_WHICH = (
    "Give a name from the list to be asked for it, or answer at once, as in: clear = ESC *. "
    "NONE as the value removes it. LIST shows the answers again, MORE names all else that a "
    "terminal can have, and ALL asks every usual question."
)
_SHORT_FORMS = {"xon": "xon_xoff", "wrap": "auto_wrap", "leadin": "lead_in"}
_PARTNERS = {one: other for pair in PAIRS for one, other in (pair, pair[::-1])}


def _spelt(words: str) -> str:
    name = re.sub(r"[-\s/]+", "_", words.strip().lower()).replace("color", "colour")
    return _SHORT_FORMS.get(name, name)


def names_an_answer(request: str) -> bool:
    return _spelt(request.partition("=")[0]) in QUESTIONS


def nearest(request: str) -> str:
    return suggest(_spelt(request.partition("=")[0]), list(QUESTIONS))


def change(prompter: Prompter, draft: Draft, request: str) -> None:
    """Act on "clear", by asking for it, or on "clear = ESC *"."""
    words, _, value = request.partition("=")
    name = _spelt(words)
    if name not in QUESTIONS:
        raise CrtError(f"There is no answer called {words.strip()[:40]}.{nearest(request)}")
    if not QUESTIONS[name].applies(draft):
        raise CrtError(f"{name} does not apply to this terminal as it is described so far")
    if not value.strip():
        interview(prompter, draft, [name])
    elif echo := take_answer(prompter, QUESTIONS[name], draft, value.strip()):
        prompter.say(f"  = {echo}")
    if name in draft.output:
        _complete(prompter, draft, name)


def _complete(prompter: Prompter, draft: Draft, name: str) -> None:
    """Ask for what a capability is no use without."""
    needed = [_PARTNERS[name]] if name in _PARTNERS else []
    needed += ["plain"] * (name in ATTRIBUTES)
    interview(prompter, draft, [other for other in needed if other not in draft.output])
    if missing := [other for other in needed if other not in draft.output]:
        prompter.say(f"Without {missing[0]}, {name} is left out.")
    elif name.startswith("graphics") and not draft.fact("graphics"):
        interview(prompter, draft, ["graphics"])


def _answers(draft: Draft) -> Iterator[str]:
    for name, question in QUESTIONS.items():
        if question.applies(draft) and name not in ("name", "title"):
            value = question.present(draft)
            if name in draft.output or (name in USUAL and value != "0") or "offset" in name:
                yield f"{name} = {value}"


def _list(prompter: Prompter, draft: Draft) -> None:
    """Two answers to a row where they fit, so that the list stays on the screen."""
    half, row = prompter.width // 2, ""
    for answer in _answers(draft):
        if row and len(row) < half and len(answer) <= half:
            prompter.say(row.ljust(half) + answer)
            row = ""
            continue
        if row:
            prompter.say(row)
        row = answer
    if row:
        prompter.say(row)


def _further(draft: Draft) -> str:
    names = (n for n in QUESTIONS if n not in USUAL and not n.endswith("_delay"))
    listed = " ".join(name for name in names if QUESTIONS[name].applies(draft))
    return f"{listed}\nEach capability has a delay too, such as bell_delay."


def review(prompter: Prompter, draft: Draft) -> None:
    """Show the answers, and change any until the user is content."""

    def act(text: str) -> bool:
        word = text.lower()
        if word in ("", "none", "no", "n"):
            return False
        try:
            if word == "list":
                _list(prompter, draft)
            elif word == "more":
                prompter.say(_further(draft))
            elif word == "all":
                interview(prompter, draft)
            else:
                change(prompter, draft, text)
        except Back:
            pass
        return True

    _list(prompter, draft)
    prompter.say("To change one, type such as: clear = ESC *")
    while prompter.ask("Change which", _WHICH, act, "none"):
        pass
