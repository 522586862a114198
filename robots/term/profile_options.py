"""Applying --profile and --save-profile to the command line.

A profile keeps options as they were typed, so a new option needs no code here.
"""

import argparse
import os
import re
import shutil
from pathlib import Path

from ..crt.describe.library import is_file_name
from ..crt.errors import CrtError, prefixed_errors
from ..crt.opening.option import Option, add_options
from ..crt.stored import profiles, settings
from ..crt.stored.folders import terminals_folder
from ..crt.stored.profiles import Profile
from .flags import BY_FLAG, CPM, CPM_COMMAND

_OWN = (
    Option("profile", "use the options stored under this name", str, metavar="NAME"),
    Option("save_profile", "store options and command, and exit", str, metavar="NAME"),
)
_NO = "--no-"
# HOST:PORT is among these so that it gets the advice of --connect.
_MACHINE = re.compile(r"\w+://.*|(\\\\\.\\)?COM\d+:?|[\w.-]+:\d+", re.IGNORECASE)


def _name(option: str) -> str:
    return option.partition("=")[0]


def add_profile_options(parser: argparse.ArgumentParser) -> None:
    """Add the two options, and a --no- form of each option that a profile can hold."""
    add_options(parser, (Option(f"no_{option.name}") for option in BY_FLAG.values()))
    group = parser.add_argument_group(
        "profiles", "Options beside --profile overrule it, and --no-OPTION leaves one out."
    )
    add_options(group, _OWN)


def parse(parser: argparse.ArgumentParser, words: list[str]) -> tuple[argparse.Namespace, Profile]:
    """The values of the options, with those of any --profile, and the same as typed."""
    words = _with_connect(parser, words)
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
    merged = _overruled(stored, given)
    options = [*_implied(merged), *merged.options]
    args = parser.parse_args(options, argparse.Namespace(save_profile=args.save_profile))
    args.command, args.typed = merged.command, options
    return args, merged


def _with_connect(parser: argparse.ArgumentParser, words: list[str]) -> list[str]:
    """The words, with --connect before a port or a URL that stands in the command's place."""
    start = len(words) - len(parser.parse_args(words).command)
    if start == len(words) or "--" in words[: start + 1] or shutil.which(name := words[start]):
        return words
    if _MACHINE.fullmatch(name) or os.path.realpath(name).startswith("/dev/"):
        return [*words[:start], "--connect", *words[start:]]
    return words


def _implied(profile: Profile) -> list[str]:
    """The options that --cpm stands for, but for those that a --no- form leaves out."""
    if "--cpm" not in profile.options:
        return []
    options = [*CPM, *(CPM_COMMAND if profile.command else ())]
    return [each for each in options if _NO + _name(each)[2:] not in profile.options]


def _as_typed(parser: argparse.ArgumentParser, words: list[str]) -> Profile:
    """A command line as its command and its options, each of which is joined to its value."""
    command = parser.parse_args(words).command
    remaining = iter(words[: len(words) - len(command)])
    with_values = [each.flag for each in (*BY_FLAG.values(), *_OWN) if each.kind is not bool]
    options = []
    for word in remaining:
        if word in with_values:
            word = f"{word}={next(remaining)}"
        if _name(word) in BY_FLAG or word.startswith(_NO):
            options.append(word)
    return Profile(options, command[1:] if command[:1] == ["--"] else command)


def _overruled(stored: Profile, given: Profile) -> Profile:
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
            options = [*_without(options, name, "--" + name.removeprefix(_NO)), option]
        elif BY_FLAG[name].repeats:
            options = [*(each for each in options if each != option), option]
        else:
            options = [*_without(options, name, _NO + name[2:]), option]
    # A --no- form is kept only where it turns off a default.
    defaults = ["--reconnect", *([*CPM, *CPM_COMMAND, "--baud"] if "--cpm" in options else [])]
    kept = [*BY_FLAG, *(_NO + _name(each)[2:] for each in defaults)]
    return Profile([option for option in options if _name(option) in kept], command)


def _without(options: list[str], *names: str) -> list[str]:
    return [option for option in options if _name(option) not in names]


def for_any_folder(profile: Profile) -> Profile:
    """The profile with its relative paths made absolute."""
    return profile._replace(options=[_absolute(option) for option in profile.options])


def _absolute(option: str) -> str:
    name, _, value = option.partition("=")
    if not (declared := BY_FLAG.get(name)):
        return option
    kinds = str(declared.metavar).split("|")
    if "DEVICE" in kinds:
        if "NAME" in kinds and any(line.is_named(value) for line in settings.load().lines):
            return option
        return f"{name}={settings.absolute_port(value)}"
    is_description = "FILE" in kinds and is_file_name(value, [terminals_folder()])
    is_path = declared.kind is Path or is_description
    return f"{name}={Path(value).absolute()}" if is_path else option
