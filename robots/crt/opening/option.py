"""The record that declares an option once: as a flag, as a stored value and as a menu row."""

import argparse
import contextlib
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple

_KINDS_IN_WORDS: dict[type, str] = {bool: "true or false", str: "text", tuple: "a list of texts"}


class Option(NamedTuple):
    """One option of a program or a game. It holds no value, and does no input or output."""

    name: str  # its key when it is stored; `clear_robot` has the flag --clear-robot
    help: str = ""  # a phrase for --help, without the default; if empty, --help omits the option
    kind: type = bool  # a bool's flag takes no value; a tuple is a list of texts
    default: Any = None  # for a bool, None means False
    metavar: str | None = None  # N for a whole number, unless given
    choices: Collection[str] = ()  # the only texts that it accepts, in lower case
    bounds: tuple[float, float] | None = None  # a number's, inclusive
    # Converts the flag's text, if `kind` does not. It raises argparse.ArgumentTypeError.
    parse: Callable[[str], Any] | None = None
    repeats: bool = False  # the flag may be repeated, and the value is a list
    label: str = ""  # its row in a menu; if empty, no menu offers it
    letter: str = ""  # its key on the settings page of cpm-robots-term
    cycle: Sequence[object] = ()  # the values of that row, if not `choices`, or no and yes
    needs: str = ""  # the name of a yes-or-no option without which it does not apply
    marks_score: bool = False  # a score made with any value but the default is marked

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def usual(self) -> Any:
        """The value when none is given."""
        return bool(self.default) if self.kind is bool else self.default

    @property
    def meaning(self) -> str:
        """The help, followed by the default if that is a number or a text."""
        shown = self.help and type(self.default) in (int, float, str)
        default = f"{self.default:g}" if isinstance(self.default, float) else self.default
        return f"{self.help} ({default})" if shown else self.help

    @property
    def values(self) -> Sequence[object]:
        """The values that its menu row cycles through."""
        return self.cycle or tuple(self.choices) or (False, True)

    def after(self, value: object) -> object:
        """The row's next value. The first follows the last, and any that is not in the list."""
        values = self.values
        return values[values.index(value) + 1] if value in values[:-1] else values[0]

    def offers(self, value: object) -> bool:
        """Whether its row has this value. The types are compared too, since 1 equals True."""
        return any(value == each and type(value) is type(each) for each in self.values)

    def in_words(self, value: object) -> str:
        """A value as its row shows it. Without a default, 0 and None leave the choice open."""
        if isinstance(value, bool):
            return "yes" if value else "no"
        return "usual" if not value and self.default is None else str(value)

    def mismatch(self, value: Any) -> str | None:
        """None if a stored value is valid, and otherwise what it must be, in words."""
        if self.choices:
            return None if value in tuple(self.choices) else " or ".join(self.choices)
        if self.bounds:
            low, high = self.bounds
            if type(value) in (int, self.kind) and low <= value <= high:
                return None
            return f"a {'whole ' if self.kind is int else ''}number from {low} to {high}"
        if self.kind is tuple:
            fits = isinstance(value, list | tuple) and all(isinstance(each, str) for each in value)
        else:
            fits = type(value) is self.kind
        return None if fits else _KINDS_IN_WORDS.get(self.kind, f"a {self.kind.__name__}")

    def _number(self, text: str) -> object:
        value = None
        with contextlib.suppress(ValueError):
            value = self.kind(text)
        if wanted := self.mismatch(value):
            raise argparse.ArgumentTypeError(f"must be {wanted}")
        return value

    def _details(self) -> dict[str, Any]:
        """The arguments of `add_argument` that depend on the kind of value."""
        if self.kind is bool:
            return {"action": "store_true"}
        convert = str.lower if self.choices else self._number if self.bounds else self.kind
        return {
            "action": "append" if self.repeats else "store",
            "type": self.parse or convert,
            "choices": self.choices or None,
            "metavar": self.metavar or ("N" if self.kind is int else None),
        }


def add_options(
    parser: argparse._ActionsContainer, options: Iterable[Option], *, given_only: bool = False
) -> None:
    """Add options to a parser, or to one of its groups.

    With `given_only`, the parsed arguments lack the options that were not given.
    """
    for option in options:
        default = [] if option.repeats else option.usual
        parser.add_argument(
            option.flag,
            default=argparse.SUPPRESS if given_only else default,
            help=option.meaning.replace("%", "%%") or argparse.SUPPRESS,
            **option._details(),
        )
