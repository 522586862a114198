"""The commands that describe, test and save the current terminal, and the state they share."""

import contextlib
from dataclasses import replace

from robots.crt import CrtError, Description
from robots.crt.stored import settings, user_library

from ..stored import choices
from .checking import run_checks, verdict
from .detection import detect
from .draft import Draft, draft_from
from .interview import change, interview, review
from .key_learning import learn_keys
from .location import Location, ask_line, ask_location, prompter_at
from .prompter import BackRequested, Prompter, has_screen
from .questions import USUAL


class Configurator:
    """Holds the current description and its location, and carries out the commands on them."""

    def __init__(self, prompter: Prompter, location: Location | None) -> None:
        self._prompter = prompter
        self.location = location  # No test pattern is sent while this is None.
        self.description: Description | None = None
        self.unsaved = False
        self._inherited: dict[str, bytes] = {}  # copied capabilities that no test has proved
        self._proved_output: dict[str, bytes] | None = None  # as it last passed on a terminal
        self._line_is_new = False  # The user has set a line, and not yet saved it.

    def adopt(self, description: Description, parent: Description | None = None) -> None:
        """Make this the current description, with whatever it has from `parent` unproved."""
        self.description, self.unsaved = description, True
        self._inherited = dict(parent.output) if parent else {}
        self._inherited.pop("cancel", None)

    def _revise(self, original: Description, draft: Draft) -> None:
        """Make an edited draft of `original` current, keeping track of what is still unproved."""
        inherited = self._inherited if original == self.description else {}
        if draft.build() != self.description:
            self.adopt(draft.build())
        self._inherited = {n: code for n, code in inherited.items() if n not in draft.proved}

    def _locate(self, description: Description | None) -> Location:
        """The location, which is asked for if need be. Raises CrtError if it has no screen."""
        self.location = self.location or ask_location(self._prompter, description)
        if self.location == Location() and not (self._prompter.terminal or has_screen()):
            raise CrtError("There is no screen here to draw on. Choose a port with WHERE.")
        return self.location

    def set_line(self) -> None:
        self.location = ask_line(self._prompter, self.location, self.description)
        self.unsaved = self._line_is_new = True

    def set_location(self) -> None:
        self.location = ask_location(self._prompter, self.description)

    def pick(self, found: Description) -> None:
        self.location = ask_line(self._prompter, self.location, found)
        self.adopt(found)
        default = self._warn(found, self.location)
        explanation = "Stores the terminal and the line for the game."
        if self._prompter.confirm("Save", explanation, default):
            self._prompter.say(choices.use(found, self.location.line_for(found)))
            self.unsaved = False

    def new(self, parent: Description) -> None:
        """Describe a terminal from a similar one: edit it, test it, learn its arrows and save."""
        prompter, draft = self._prompter, draft_from(parent)

        def review_inherited() -> None:
            prompter.say(f"It inherits these from {parent.name}. Hold them against the manual.")
            review(prompter, draft)

        interview(prompter, draft, ("name", "title", "size", "xon_xoff"), review_inherited)
        self.adopt(draft.build(), parent)
        if not self.test(draft.build(), quick=True):
            return
        self.keys(self.description or parent, keypad=False)
        self.save(self.description or parent)

    def create(self) -> None:
        self._prompter.say("If it is like a known terminal, go BACK and take NEW, which asks less.")
        draft = Draft()

        def finish() -> None:
            self._decide_xon_xoff(draft)
            self.adopt(draft.build())
            self.keys(draft.build())

        interview(self._prompter, draft, USUAL, finish)
        self._prompter.say("Next, TEST it on the screen, and SAVE it.")

    def copy(self, original: Description) -> None:
        draft = Draft(replace(original, name=f"my-{original.name}"[:64], aliases=()))
        interview(self._prompter, draft, ("name", "title"))
        self.adopt(draft.build(), original)
        self._prompter.say("Next, EDIT it, TEST it, and SAVE it.")

    def edit(self, original: Description, request: str = "") -> None:
        draft = Draft(original)
        if request:
            change(self._prompter, draft, request)
        else:
            with contextlib.suppress(BackRequested):
                review(self._prompter, draft)
        self._revise(original, draft)

    def _decide_xon_xoff(self, draft: Draft) -> None:
        """Ask about XON/XOFF, unless the line's flow control tells."""
        flow = self.location.line.flow if self.location and self.location.line else ""
        if flow not in ("xonxoff", "none"):
            interview(self._prompter, draft, ["xon_xoff"])
            return
        draft.fields["xon_xoff"] = flow != "none"
        has = "no XON/XOFF" if flow == "none" else "XON/XOFF"
        self._prompter.say(f"It is taken to have {has}; EDIT XON changes that.")

    def keys(self, original: Description, *, keypad: bool = True) -> None:
        draft, location = Draft(original), self._locate(original)
        if location.emulates_itself:
            learn_keys(self._prompter, draft, by_code=True, keypad=keypad)
        else:
            with prompter_at(self._prompter, location, original) as prompter:
                learn_keys(prompter, draft, by_code=False, keypad=keypad)
        self._revise(original, draft)

    def test(self, original: Description, *, quick: bool = False) -> bool:
        draft, location = Draft(original), self._locate(original)
        with prompter_at(self._prompter, location, original) as prompter:
            passed = run_checks(prompter, draft, quick=quick)
        self._prompter.say(verdict(passed))
        if location.emulates_itself:
            self._prompter.say("The emulator believes the description, so that is no proof of it.")
            draft.proved.clear()
        else:
            self._proved_output = dict(draft.build().output) if passed else None
        self._revise(original, draft)
        return passed

    def detect(self) -> None:
        location = self._locate(None)
        if location.emulator:
            raise CrtError("The emulator is what you say it is. Choose another place with WHERE.")
        if detected := detect(self._prompter, location.line):
            self.location = location._replace(line=detected.line)
            self.adopt(detected.description)
            self.unsaved = not detected.by_term

    def _warn(self, description: Description, location: Location) -> str:
        """Say what the choice would replace or spoil, and return the default for making it."""
        if old := choices.replaced(description, location.line_for(description), "is now"):
            self._prompter.say(f"{old} This would replace that.")
        warning = "" if location.line else choices.console_warning(description)
        if warning:
            self._prompter.say(warning)
        return "no" if warning else "yes"

    def save(self, found: Description) -> None:
        prompter = self._prompter
        inherited = self._inherited if found == self.description else {}
        if unproved := [name for name, code in inherited.items() if found.output.get(name) == code]:
            prompter.say(
                f"Inherited, and never proved on the terminal: {', '.join(unproved)}. "
                "QUICK tries them, and EDIT NAME = NONE removes one."
            )
        if self.location is None and not choices.users(found.name):
            location = ask_location(prompter, found, to_save=True)
            self.location = None if location.nowhere else location
        location = self.location or Location(nowhere=True)
        if location.emulator or location.nowhere or not self._offer_use(found, location):
            self._store(found)
        if location.emulator:
            prompter.say(f"Play with: cpm-robots --emulate {found.name}")
        if found.output == self._proved_output:
            prompter.say("EXPORT writes it as terminfo or termcap, for vi and getty.")
        self.description, self.unsaved, self._inherited = found, False, inherited

    def _offer_use(self, found: Description, location: Location) -> bool:
        """Offer to use the description at this location. Returns whether that choice was saved."""
        line = location.line_for(found)
        wanted = self._prompter.confirm(
            f"Use {found.name} on {line.port if line else 'this console'}",
            "If not, it is only stored, for --terminal.",
            self._warn(found, location),
        )
        # Saving a line anew would make it the one that --serial means.
        if not wanted or (line and not self._line_is_new and choices.is_in_use(found, line)):
            return False
        self._prompter.say(choices.use(found, line))
        self._line_is_new = False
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
        line = (self.location and self.location.line) or saved.line
        if line is None or saved.find_line(line.port) is None:
            raise CrtError("SAVE the line first.")
        name = name or self._prompter.ask(f"Name for {line.port}", "Such as den, or NONE.", str)
        choices.name_line(line.port, "" if name.lower() == "none" else name)
        self._prompter.say(choices.listing())
