"""Learning a terminal's arrow and keypad keys by having them pressed."""

from dataclasses import replace
from functools import partial

from robots.crt import CrtError

from . import notation
from .draft import Draft
from .kinds import HOW_TO_TYPE
from .prompter import Prompter
from .raw_terminal import Target

_PATIENCE_SECONDS = 30
_GROUPS = {
    "arrow": {way: f"{way} arrow" for way in ("up", "down", "left", "right")},
    "keypad": {f"keypad_{digit}": f"keypad {digit}" for digit in range(1, 10)},
}


def learn_keys(
    prompter: Prompter, draft: Draft, target: Target | None, *, keypad: bool = True
) -> None:
    """Without a `target` to press keys on, their codes are typed."""
    for group, keys in _GROUPS.items():
        if group == "keypad" and not keypad:
            continue
        explanation = (
            "The games can be played without them. ANSI and VT52 keypads are known already."
        )
        default = "yes" if group == "arrow" and not draft.keys else "no"
        if not prompter.confirm(f"Learn the {group} keys", explanation, default):
            continue
        for name, label in keys.items():
            if target is None:
                prompter.ask(
                    f"Code of {label}", HOW_TO_TYPE, partial(_typed, prompter, draft, name), "skip"
                )
                continue
            sequence = _pressed(prompter, draft, target, label)
            try:
                _keep(prompter, draft, name, b"" if sequence in (b"\r", b" ") else sequence)
            except CrtError as error:
                prompter.say(f"  {error}; skipped.")


def _pressed(prompter: Prompter, draft: Draft, target: Target, label: str) -> bytes:
    description = draft.build()
    with target.open() as raw_terminal:
        controls = raw_terminal.controls(description)
        raw_terminal.expect(replace(description, keys={}))
        # The init string can change what the keys send.
        raw_terminal.write(controls.get("init"))
        try:
            raw_terminal.discard_input()
            prompter.say(f"Press {label}, or Return to skip it.")
            return prompter.read_key(raw_terminal, _PATIENCE_SECONDS)
        finally:
            raw_terminal.expect(None)
            raw_terminal.write(b"\r" + controls.get("reset"))


def _typed(prompter: Prompter, draft: Draft, name: str, text: str) -> None:
    _keep(
        prompter, draft, name, b"" if text.lower() in ("", "skip", "none") else notation.parse(text)
    )


def _keep(prompter: Prompter, draft: Draft, name: str, sequence: bytes) -> None:
    if len(sequence) == 1 and sequence.isalnum():
        prompter.say("  That is an ordinary key, which needs no learning.")
    elif sequence:
        owner = next((k for k, sent in draft.keys.items() if sequence in sent and k != name), None)
        if owner or b"\x03" in sequence:
            raise CrtError(f"That is also the key for {owner or 'leaving'}")
        draft.keys[name] = (sequence,)
        prompter.say(f"  = {notation.echo(sequence)}")
