"""Asking the questions about a terminal: in turn, or one at a time by name."""

import contextlib
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from robots.crt import CrtError
from robots.crt.describe import notation
from robots.crt.describe.notation import LikelyMistake
from robots.crt.errors import suggest
from robots.crt.tomlfile import normalise_key

from ..patterns.checks import companions
from .draft import Draft
from .prompter import BackRequested, Prompter, in_turn
from .questions import QUESTIONS, USUAL, Question

_WHICH = (
    "Give a name from the list to be asked for it, or answer at once, as in: clear = ESC *. "
    "NONE as the value removes it. LIST shows the answers again, MORE names all else that a "
    "terminal can have, and ALL asks every usual question."
)
_SHORT_FORMS = {"xon": "xon_xoff", "wrap": "auto_wrap", "leadin": "lead_in"}


def _take_answer(prompter: Prompter, question: Question, draft: Draft, text: str) -> None:
    """Store an answer, and echo it. If it seems to hold a mistake, warn of that first."""
    if mistake := question.find_mistake(text):
        prompter.say(mistake.warning)
        text = _resolve_mistake(prompter, text, mistake)
    if text and (echo := question.accept(draft, text)):
        prompter.say(f"  = {echo}")


def _resolve_mistake(prompter: Prompter, typed: str, mistake: LikelyMistake) -> str:
    """Let the user choose between the answer as it was typed and as it was probably meant."""
    if mistake.meant:
        choice = prompter.choose(
            f"Take it as {mistake.meant}",
            "NO lets you type it again, and KEEP takes it as you typed it.",
            ("yes", "no", "keep"),
            "yes",
        )
        if choice != "no":
            return mistake.meant if choice == "yes" else typed
        raise CrtError("Then type it again; to have it as it was, answer KEEP")
    parsed = notation.format_sequence(notation.parse(typed))
    if prompter.confirm(f"Keep it as {parsed}", "Say no to type it again.", "no"):
        return typed
    raise CrtError("Then type it again")


def _ask(prompter: Prompter, question: Question, draft: Draft) -> bool:
    """Ask a question, if it applies. Returns whether it does."""
    if not question.applies(draft):
        return False
    convert = partial(_take_answer, prompter, question, draft)
    prompter.ask(question.text, question.explanation, convert, question.current(draft))
    return True


def interview(
    prompter: Prompter, draft: Draft, names: Iterable[str] = USUAL, *then: Callable[[], None]
) -> None:
    """Ask those of these questions that apply, and `then` take any further steps."""
    in_turn(*(partial(_ask, prompter, QUESTIONS[name], draft) for name in names), *then)


def _question_name(request: str) -> str:
    """The question's name in a request such as "Erase line = ESC K"."""
    name = normalise_key(re.sub(r"[-\s/]+", " ", request.partition("=")[0]))
    return _SHORT_FORMS.get(name, name)


def names_an_answer(request: str) -> bool:
    return _question_name(request) in QUESTIONS


def nearest(request: str) -> str:
    return suggest(_question_name(request), list(QUESTIONS))


def change(prompter: Prompter, draft: Draft, request: str) -> None:
    """Change one answer. The request "clear" asks for it, and "clear = ESC *" sets it."""
    words, _, value = request.partition("=")
    name = _question_name(words)
    if name not in QUESTIONS:
        raise CrtError(f"There is no answer called {words.strip()[:40]}.{nearest(request)}")
    if not QUESTIONS[name].applies(draft):
        raise CrtError(f"{name} does not apply to this terminal as it is described so far")
    if not value.strip():
        interview(prompter, draft, [name])
    else:
        _take_answer(prompter, QUESTIONS[name], draft, value.strip())
    if name in draft.output:
        _ask_companions(prompter, draft, name)


def _ask_companions(prompter: Prompter, draft: Draft, name: str) -> None:
    """Ask for whatever must go with a capability, such as the one that turns it off."""
    interview(prompter, draft, [other for other in companions(name) if other not in draft.output])
    if missing := [other for other in companions(name) if other not in draft.output]:
        prompter.say(f"Without {missing[0]}, {name} is left out.")
    elif name.startswith("graphics") and not draft.field("graphics"):
        interview(prompter, draft, ["graphics"])


def _answers(draft: Draft) -> Iterator[str]:
    for name, question in QUESTIONS.items():
        if question.applies(draft) and name not in ("name", "title"):
            value = question.current(draft)
            if name in draft.output or (name in USUAL and value != "0") or "offset" in name:
                yield f"{name} = {value}"


def _list_answers(prompter: Prompter, draft: Draft) -> None:
    """List the answers, two to a row where they fit, so that the list stays on the screen."""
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


def _further_names(draft: Draft) -> str:
    names = (name for name in QUESTIONS if name not in USUAL and not name.endswith("_delay"))
    listed = " ".join(name for name in names if QUESTIONS[name].applies(draft))
    return f"{listed}\nEach capability has a delay too, such as bell_delay."


def review(prompter: Prompter, draft: Draft) -> None:
    """Show the answers, and let the user change any number of them."""

    def act(text: str) -> bool:
        word = text.lower()
        if word in ("", "none", "no", "n"):
            return False
        with contextlib.suppress(BackRequested):
            if word == "list":
                _list_answers(prompter, draft)
            elif word == "more":
                prompter.say(_further_names(draft))
            elif word == "all":
                interview(prompter, draft)
            else:
                change(prompter, draft, text)
        return True

    _list_answers(prompter, draft)
    prompter.say("To change one, type such as: clear = ESC *")
    while prompter.ask("Change which", _WHICH, act, "none"):
        pass
