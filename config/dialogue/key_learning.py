"""Learning a terminal's arrow and keypad keys by having them pressed."""

from dataclasses import replace

from robots.crt import CrtError
from robots.crt.describe import notation

from .draft import Draft
from .prompter import Prompter
from .raw_terminal import open_raw

_KEY_TIMEOUT_SECONDS = 30
_EXPLANATION = "The games can be played without them. ANSI and VT52 keypads are known already."
_GROUPS = {
    "arrow": {direction: f"{direction} arrow" for direction in ("up", "down", "left", "right")},
    "keypad": {f"keypad_{digit}": f"keypad {digit}" for digit in range(1, 10)},
}


def learn_keys(prompter: Prompter, draft: Draft) -> None:
    """Offer to learn each group of keys."""
    for group, keys in _GROUPS.items():
        default = "yes" if group == "arrow" and not draft.keys else "no"
        if not prompter.confirm(f"Learn the {group} keys", _EXPLANATION, default):
            continue
        for name, label in keys.items():
            sequence = _read_key(prompter, draft, label)
            try:
                _store_key(prompter, draft, name, b"" if sequence in (b"\r", b" ") else sequence)
            except CrtError as error:
                prompter.say(f"  {error}; skipped.")


def _read_key(prompter: Prompter, draft: Draft, label: str) -> bytes:
    description = draft.build()
    with open_raw(prompter.terminal) as terminal:
        controls = terminal.controls(description)
        terminal.expect(replace(description, keys={}))
        # The init string can change what the keys send.
        terminal.write(controls.get("init"))
        try:
            terminal.discard_input()
            prompter.say(f"Press {label}, or Return to skip it.")
            return prompter.read_key(terminal, _KEY_TIMEOUT_SECONDS)
        finally:
            terminal.expect(None)
            terminal.write(b"\r" + controls.get("reset"))


def _store_key(prompter: Prompter, draft: Draft, name: str, sequence: bytes) -> None:
    if len(sequence) == 1 and sequence.isalnum():
        prompter.say("  That is an ordinary key, which needs no learning.")
    elif sequence:
        owner = next((k for k, sent in draft.keys.items() if sequence in sent and k != name), None)
        if owner or b"\x03" in sequence:
            raise CrtError(f"That is also the key for {owner or 'leaving'}")
        draft.keys[name] = (sequence,)
        prompter.say(f"  = {notation.format_with_codes(sequence)}")
