"""The terminal in hand and where it is: describing it, trying it there, and saving it."""

import contextlib
from dataclasses import replace

from robots import settings
from robots.crt import CrtError, Description

from ..stored import choices, user_library
from . import editing, families
from .detection import detect
from .draft import Draft
from .learning import learn_keys
from .places import Place, ask_line, ask_place, reach
from .prompter import Back, Prompter
from .questions import interview
from .screen_checks import run_checks, verdict
from .sharing import has_screen


class Workbench:
    def __init__(self, prompter: Prompter, place: Place | None) -> None:
        self._prompter = prompter
        self.place = place  # None until it is known: no pattern goes anywhere unasked
        self.terminal: Description | None = None
        self.unsaved = False
        self._inherited: dict[str, bytes] = {}  # from another terminal, and not yet proved
        self._proved_output: dict[str, bytes] | None = None  # what last passed on a terminal
        self._line_asked = False  # the user has set a line, and not yet saved it

    def adopt(self, description: Description) -> None:
        self.terminal, self.unsaved, self._inherited = description, True, {}

    def _revise(self, original: Description, draft: Draft) -> None:
        inherited = self._inherited if original == self.terminal else {}
        if draft.build() != self.terminal:
            self.adopt(draft.build())
        self._inherited = {n: code for n, code in inherited.items() if n not in draft.proved}

    def _inherit(self, draft: Draft, relation: Description) -> None:
        self.adopt(draft.build())
        self._inherited = {n: code for n, code in relation.output.items() if n != "cancel"}

    def _locate(self, terminal: Description | None) -> Place | None:
        """Where the terminal is; None if there is no screen to use, and nobody to ask."""
        if self.place is None and self._prompter.attended:
            self.place = ask_place(self._prompter, terminal)
        place = self.place
        return (
            place if place and (place.line or self._prompter.raw_terminal or has_screen()) else None
        )

    def _required_place(self, terminal: Description | None) -> Place:
        if place := self._locate(terminal):
            return place
        raise CrtError("There is no screen to use: answers are piped. Choose a port with LINE.")

    def set_line(self) -> None:
        self.place, self.unsaved = ask_line(self._prompter, self.place, self.terminal), True
        self._line_asked = True

    def set_place(self) -> None:
        self.place = ask_place(self._prompter, self.terminal)

    def pick(self, found: Description) -> None:
        self.place = ask_line(self._prompter, self.place, found)
        self.adopt(found)
        default = self._warn(found, self.place)
        if self._prompter.confirm(
            "Save", "Stores the terminal and the line for the game.", default
        ):
            self._prompter.say(choices.use(found, self.place.line_for(found)))
            self.unsaved = False

    def new(self, relation: Description) -> None:
        """The short way: inherit, change what differs, test, learn the arrows and save."""
        prompter, draft = self._prompter, families.offspring(relation)
        first = ("name", "title", "size", "xon_xoff")
        interview(prompter, draft, first)
        while True:
            prompter.say(f"It inherits these from {relation.name}. Hold them against the manual.")
            with contextlib.suppress(Back):
                editing.review(prompter, draft)
                break
            interview(prompter, draft, first, from_last=True)
        self._inherit(draft, relation)
        if self._locate(draft.build()) and not self.test(draft.build(), quick=True):
            return
        self.keys(self.terminal or relation, keypad=False)
        self.save(self.terminal or relation)

    def create(self) -> None:
        self._prompter.say("If it is like a known terminal, go BACK and take NEW, which asks less.")
        self._walk(Draft(), None)

    def copy(self, original: Description) -> None:
        draft = Draft(replace(original, name=f"my-{original.name}"[:64], aliases=()))
        interview(self._prompter, draft, ("name", "title"))
        self._inherit(draft, original)
        self._prompter.say("Next, EDIT it, TEST it, and SAVE it.")

    def edit(self, original: Description, request: str = "") -> None:
        draft = Draft(original)
        if request:
            editing.change(self._prompter, draft, request)
        elif self._prompter.attended:
            with contextlib.suppress(Back):
                editing.review(self._prompter, draft)
        else:
            self._walk(draft, original)  # as a script of answers expects
            return
        self._revise(original, draft)

    def _walk(self, draft: Draft, original: Description | None) -> None:
        """The long way: every usual question."""
        interview(self._prompter, draft)
        while True:
            with contextlib.suppress(Back):
                if original is None:
                    self._settle_xon_xoff(draft)
                    self.adopt(draft.build())
                else:
                    self._revise(original, draft)
                    original = self.terminal
                self.keys(draft.build())
                break
            interview(self._prompter, draft, from_last=True)
        self._prompter.say("Next, TEST it on the screen, and SAVE it.")

    def _settle_xon_xoff(self, draft: Draft) -> None:
        """Ask, unless the line's flow control has answered it or a script would not expect it."""
        flow = self.place.line.flow if self.place and self.place.line else ""
        if self._prompter.attended and flow not in ("xonxoff", "none"):
            interview(self._prompter, draft, ["xon_xoff"])
            return
        draft.facts["xon_xoff"] = flow != "none"
        has = "no " * (flow == "none")
        self._prompter.say(f"It is taken to have {has}XON/XOFF; EDIT XON changes that.")

    def keys(self, original: Description, *, keypad: bool = True) -> None:
        draft, place = Draft(original), self._locate(original)
        if place is None or (place.emulator and not place.emulated):
            learn_keys(self._prompter, draft, None, keypad=keypad)
        else:
            with reach(self._prompter, place, original) as (prompter, target):
                learn_keys(prompter, draft, target, keypad=keypad)
        self._revise(original, draft)

    def test(self, original: Description, *, quick: bool = False) -> bool:
        draft, place = Draft(original), self._required_place(original)
        with reach(self._prompter, place, original) as (prompter, target):
            passed = run_checks(prompter, draft, target, quick=quick)
        self._prompter.say(verdict(draft, passed))
        if place.emulator and not place.emulated:
            self._prompter.say("The emulator believes the description, so that is no proof of it.")
            draft.proved.clear()
        else:
            self._proved_output = dict(draft.build().output) if passed else None
        self._revise(original, draft)
        return passed

    def detect(self) -> None:
        place = self._required_place(None)
        if place.emulator:
            raise CrtError("The emulator is what you say it is. Choose another place with WHERE.")
        if finding := detect(self._prompter, place.line, self._prompter.raw_terminal):
            self.place = place._replace(line=finding.line)
            self.adopt(finding.description)
            self.unsaved = not finding.by_term

    def _warn(self, terminal: Description, place: Place) -> str:
        """Say what the choice would replace or garble, and return the default for making it."""
        if old := choices.replaced(terminal, place.line_for(terminal), "is now"):
            self._prompter.say(f"{old} This would replace that.")
        warning = "" if place.line else choices.console_warning(terminal)
        if warning:
            self._prompter.say(warning)
        return "no" if warning and self._prompter.attended else "yes"

    def save(self, found: Description) -> None:
        prompter = self._prompter
        inherited = self._inherited if found == self.terminal else {}
        if unproved := [name for name, code in inherited.items() if found.output.get(name) == code]:
            prompter.say(
                f"Inherited, and never proved on the terminal: {', '.join(unproved)}. "
                "QUICK tries them, and EDIT NAME = NONE removes one."
            )
        if self.place is None and prompter.attended and not choices.users(found.name):
            place = ask_place(prompter, found, to_save=True)
            self.place = None if place.nowhere else place
        # A script expects the question about this console.
        place = self.place or Place(nowhere=prompter.attended)
        if place.emulator or place.nowhere or not self._offer_use(found, place):
            self._store(found)
        if place.emulator:
            prompter.say(f"Play with: cpm-robots --emulate {found.name}")
        if found.output == self._proved_output:
            prompter.say("EXPORT writes it as terminfo or termcap, for vi and getty.")
        self.terminal, self.unsaved, self._inherited = found, False, inherited

    def _offer_use(self, found: Description, place: Place) -> bool:
        """Returns whether the choice was saved."""
        line = place.line_for(found)
        wanted = self._prompter.confirm(
            f"Use {found.name} on {line.port if line else 'this console'}",
            "If not, it is only stored, for --terminal.",
            self._warn(found, place),
        )
        # Saving a line anew would make it the one that --serial means.
        if not wanted or (line and not self._line_asked and choices.is_in_use(found, line)):
            return False
        self._prompter.say(choices.use(found, line))
        self._line_asked = False
        return True

    def _store(self, found: Description) -> None:
        """Save the description alone."""
        prompter, is_stored = self._prompter, user_library.is_stored(found)
        prompter.say(f"{found.name} is stored already." if is_stored else user_library.save(found))
        if using := choices.users(found.name):
            prompter.say(f"It stays in use on {' and '.join(using)}. PICK puts it on another.")
        for saved in settings.load().lines_of(found.name):
            if saved.line.flow == "xonxoff" and not found.xon_xoff:
                prompter.say(
                    f"{saved.label} is set to XON/XOFF, which it lacks; PICK changes that."
                )

    def name_line(self, name: str) -> None:
        saved = settings.load()
        line = (self.place and self.place.line) or saved.line
        if line is None or saved.find_line(line.port) is None:
            raise CrtError("SAVE the line first.")
        name = name or self._prompter.ask(f"Name for {line.port}", "Such as den, or NONE.", str)
        choices.name_line(line.port, "" if name.lower() == "none" else name)
        self._prompter.say("\n".join(choices.listing()))
