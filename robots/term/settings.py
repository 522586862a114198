"""The settings that can change while the machine runs: their page in the menu, and saving them."""

import argparse
from dataclasses import dataclass
from operator import attrgetter

from ..crt import CrtError, Description
from ..crt.emulator.emulator import modern_description
from ..crt.opening.lines import find
from ..crt.opening.option import Option
from ..crt.stored import profiles
from .flags import BY_FLAG, NEWLINES, RETURNS
from .keyboard import Keyboard
from .peer import NO_LIMIT
from .profile_options import for_any_folder
from .prompts import PromptCancelledError, Prompts
from .session import TerminalSession

MODERN = "modern"  # in place of a terminal's name, as if --emulate were left out
_ROWS = sorted((each for each in BY_FLAG.values() if each.letter), key=attrgetter("name"))
_PAGE_WIDTH, _COLUMN_WIDTH = 51, 17


@dataclass
class SessionSettings:
    """Changes the options that have a letter, both in the session and in `args`."""

    _session: TerminalSession
    _keyboard: Keyboard
    _prompts: Prompts
    args: argparse.Namespace

    def __post_init__(self) -> None:
        self._began_emulating = bool(self.args.emulate)

    def show_page(self) -> None:
        """Show the settings and change those that are chosen, until any other key is pressed."""
        message = ""
        while True:
            values = self._values()
            lines = [message, *_laid_out(values), "Return goes back. Change which? "]
            letter = self._session.ask_key(list(filter(None, lines)))
            if not (option := next((each for each in _ROWS if each.letter == letter), None)):
                return
            try:
                if option.name not in values:
                    raise CrtError(f"this session has no {option.name} to set")
                message = self._change(option, self._ask(option, values[option.name]))
            except PromptCancelledError:
                message = ""
            except CrtError as error:
                message = str(error)

    def _values(self) -> dict[str, str]:
        """The settings that apply to this session, in words."""
        args = self.args
        return self._session.peer.settings() | {
            "emulate": self._session.emulator.description.name if args.emulate else MODERN,
            "newline": args.newline or "crlf",
            "return": getattr(args, "return") or "cr",
            "arrows": args.arrows or "usual",
            "backspace": args.backspace or "usual",
        }

    def _ask(self, option: Option, now: str) -> str:
        """A row with a label asks for its value. Any other goes on to its next one."""
        if option.kind is bool:
            return "off" if now == "on" else "on"
        if not option.label:
            return str(option.after(now))
        listed = ", ".join(map(str, option.cycle or option.choices))
        if option.name == "baud" and not self.args.connect:
            listed = f"or {NO_LIMIT}"
        text = self._prompts.ask(option.label + (f" ({listed}):" if listed else ":"))
        if not text:
            raise PromptCancelledError
        if option.choices and option.mismatch(text.lower()):
            raise CrtError(f"{option.name} must be one of {listed}")
        return text if option.name == "emulate" else text.lower()  # It may be a file's name.

    def _change(self, option: Option, text: str) -> str:
        name, emulator = option.name, self._session.emulator
        value = None if text == "usual" else text
        if name == "emulate":
            return self.emulate(text)
        if name == "newline":
            emulator.newline = NEWLINES[text]
        elif name == "return":
            emulator.keyboard.return_text = RETURNS[text]
        elif name in ("arrows", "backspace"):
            setattr(self._keyboard, name, value)
        else:
            self._session.peer.change(name, text)
        setattr(self.args, name, text == "on" if option.kind is bool else value)
        if name == "baud" and self._session.peer.line and not (self.args.connect or self.args.hold):
            return "That slows only the screen. H slows a game too."
        return ""

    def emulate(self, name: str) -> str:
        """Switch to another terminal. Returns a notice, which says what could not follow."""
        is_modern = name.lower() == MODERN
        description = modern_description() if is_modern else find(name)
        self._session.switch(description, self.args.phosphor, follows_size=is_modern)
        self.args.emulate = None if is_modern else name
        remark = self._session.peer.set_terminal(description.name)
        return f"Now emulating {title_of(description)}. {remark}".rstrip()

    def save(self, protocol: str) -> str:
        """Ask for a name, and store the options that would start this session again."""
        if not (name := self._prompts.ask("Save as the profile:").lower()):
            return ""
        if name in profiles.load() and not self._prompts.confirm(f"{name} exists. Replace it?"):
            return ""
        session, args = self._session, self.args
        values = {each.name: getattr(args, each.name) for each in _ROWS}
        values |= {"echo": session.echo, "log": session.log.path, "capture": session.capture.path}
        values["protocol"] = None if protocol == BY_FLAG["--protocol"].default else protocol
        if args.command:
            values["directory"] = args.directory or "."  # RunCPM, for one, finds its disks there.
        line, warning = session.peer.line, ""
        if not args.connect:
            # Without --emulate, or with a port, these three describe the real terminal's line.
            del values["baud"], values["framing"], values["flow"]
            has_port = args.port or args.serial
            pace = line if args.emulate and not has_port else None
            if (args.emulate or self._began_emulating) and not has_port:
                values |= {"baud": pace and pace.baud, "framing": pace and args.framing, "flow": ""}
            if line and not pace:
                warning = " It lacks the rate, which needs --emulate and no --port."
        # The values hold all that --cpm stood for.
        replaced = {"--cpm", *(f"--{no}{key}" for key in values for no in ("", "no-"))}
        options = [each for each in args.typed if each.partition("=")[0] not in replaced]
        options += [f"--{k}" if v is True else f"--{k}={v}" for k, v in values.items() if v]
        profiles.save(name, for_any_folder(profiles.Profile(options, args.command)))
        return f"Saved. Start it with --profile {name}.{warning}"


def title_of(description: Description) -> str:
    is_modern = description.name == modern_description().name
    return "a modern terminal" if is_modern else description.title or description.name


def _laid_out(values: dict[str, str]) -> list[str]:
    """The rows' entries in columns. A long one takes two."""
    lines = [""]
    for option in _ROWS:
        if option.name in values:
            entry = f"{option.letter.upper()} {option.name} {values[option.name]}"
            start = len(lines[-1]) + _COLUMN_WIDTH - len(lines[-1]) % _COLUMN_WIDTH
            if lines[-1] and start + len(entry) <= _PAGE_WIDTH:
                lines[-1] = lines[-1].ljust(start) + entry
            else:
                lines.append(entry)
    return lines[1:]
