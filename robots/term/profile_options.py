"""Applying --profile and --save-profile to the command line.

A profile keeps options as they were typed, so a new option of the parser needs no code here.
"""

import argparse
from pathlib import Path

from ..crt.describe.library import is_file_name
from ..crt.errors import CrtError, prefixed_errors
from ..crt.stored import profiles, settings
from ..crt.stored.folders import terminals_folder
from ..crt.stored.profiles import Profile

_NOT_STORED = ("--profile", "--save-profile", "--help", "--version")
_NO = "--no-"


def _actions(parser: argparse.ArgumentParser) -> dict[str, argparse.Action]:
    """The parser's options by name. argparse has no public way to list them."""
    return parser._option_string_actions


def _name(option: str) -> str:
    return option.partition("=")[0]


def add_profile_options(parser: argparse.ArgumentParser) -> None:
    """Add the two options, and a --no- form of each option that the parser has so far."""
    for name in [name for name in _actions(parser) if name.startswith("--")]:
        if name not in _NOT_STORED:
            parser.add_argument(_NO + name[2:], action="store_true", help=argparse.SUPPRESS)
    group = parser.add_argument_group(
        "profiles", "Options beside --profile overrule it, and --no-OPTION leaves one out."
    )
    group.add_argument("--profile", metavar="NAME", help="use the options stored under this name")
    group.add_argument("--save-profile", metavar="NAME", help="store options and command, and exit")


def parse(parser: argparse.ArgumentParser, words: list[str]) -> tuple[argparse.Namespace, Profile]:
    """The values of the options, with those of any --profile, and the same as typed."""
    args = parser.parse_args(words)
    stored = Profile([], [])
    if args.profile is not None:
        found = profiles.find(args.profile)
        with prefixed_errors(f"{profiles.profiles_file()}: profile.{args.profile}: "):
            stored = _as_typed(parser, found.options)
            if stored.command:
                raise CrtError(f"'{stored.command[0][:64]}' is no option; write --NAME=VALUE")
        stored = stored._replace(command=found.command)
    given = _as_typed(parser, words)
    if args.save_profile is not None and given.command and not args.connect:
        given.options.insert(0, "--directory=.")  # RunCPM, for one, finds its disks there.
    merged = _overruled(parser, stored, given)
    args = parser.parse_args(merged.options, argparse.Namespace(save_profile=args.save_profile))
    args.command = merged.command
    return args, merged


def _as_typed(parser: argparse.ArgumentParser, words: list[str]) -> Profile:
    """A command line as its command and its options, each of which is joined to its value."""
    command = parser.parse_args(words).command
    remaining = iter(words[: len(words) - len(command)])
    options = []
    for word in remaining:
        if word in _actions(parser) and _actions(parser)[word].nargs != 0:
            word = f"{word}={next(remaining)}"
        if _name(word) not in (*_NOT_STORED, "--"):
            options.append(word)
    return Profile(options, command[1:] if command[:1] == ["--"] else command)


def _overruled(parser: argparse.ArgumentParser, stored: Profile, given: Profile) -> Profile:
    options, command = stored
    names = [_name(option) for option in given.options]
    if given.command or "--connect" in names:
        # The machine is another one, and a stored folder belongs to the stored command.
        options = _without(options, "--connect", "--directory" if command else "")
        command = given.command
    if "--port" in names or "--serial" in names:
        options = _without(options, "--port", "--serial")
    for name, option in zip(names, given.options, strict=True):
        if name.startswith(_NO):
            options = _without(options, "--" + name.removeprefix(_NO))
        elif isinstance(_actions(parser)[name], argparse._AppendAction):
            options = [*(each for each in options if each != option), option]
        else:
            options = [*_without(options, name), option]
    return Profile(options, command)


def _without(options: list[str], *names: str) -> list[str]:
    return [option for option in options if _name(option) not in names]


def for_any_folder(parser: argparse.ArgumentParser, profile: Profile) -> Profile:
    """The profile with its relative paths made absolute."""
    return profile._replace(options=[_absolute(parser, option) for option in profile.options])


def _absolute(parser: argparse.ArgumentParser, option: str) -> str:
    name, _, value = option.partition("=")
    action = _actions(parser)[name]
    kinds = str(action.metavar).split("|")
    if "DEVICE" in kinds:
        if "NAME" in kinds and any(line.is_named(value) for line in settings.load().lines):
            return option
        return f"{name}={settings.absolute_port(value)}"
    is_description = "FILE" in kinds and is_file_name(value, [terminals_folder()])
    return f"{name}={Path(value).absolute()}" if action.type is Path or is_description else option
