"""Each page of --help lists what its game or command takes, and nothing else."""

import argparse
import re

import pytest

from robots.cli import main, options, play
from robots.crt.opening.option import add_options
from robots.games import catalog
from robots.menu.instructions import instructions

FLAG = re.compile(r"--[a-z][a-z-]*")
VALUES = {"--size": "24x80", "--growth": "linear", "--phosphor": "green", "--computer": "easy"}
VALUES["--keys"] = "vi"


@pytest.fixture
def page(capsys):
    def show(words):
        with pytest.raises(SystemExit, match="0"):
            main(words.split())
        return capsys.readouterr().out

    return show


def parser_of(add):
    parser = argparse.ArgumentParser()
    add(parser)
    return parser


def flags_of(parser):
    shown = (each for each in parser._actions if each.help != argparse.SUPPRESS)
    return {each.option_strings[-1]: each for each in shown if each.option_strings}


@pytest.mark.parametrize("name", catalog.NAMES)
@pytest.mark.slow
def test_a_game_lists_exactly_the_options_that_it_takes(name, page, monkeypatch):
    monkeypatch.setattr(play, "run_session", lambda *_: None)
    monkeypatch.setattr("robots.cli.solve.board_text", lambda *_: "a board")
    taken = {"--help", "--version"}
    parser = parser_of(options._play_options)
    add_options(
        parser, {n: o for game in catalog.games() for n, o in game.options.items()}.values()
    )
    for flag, action in flags_of(parser).items():
        value = [] if action.nargs == 0 else [VALUES.get(flag, "2")]
        solo = ["--solo"] if (name, flag) == ("ricochet", "--least") else []
        if flag not in taken and main([name, flag, *value, *solo]) == 0:
            taken.add(flag)
    assert set(FLAG.findall(page(f"{name} --help"))) == taken


@pytest.mark.parametrize("name", catalog.NAMES)
def test_a_game_shows_its_keys_and_explains_each_option(name, page):
    shown = page(f"{name} --help")
    assert " ".join(instructions(catalog.find(name), with_undo=False).split()) in " ".join(
        re.sub(r"-\n *", "-", shown).split()
    )
    explained = re.findall(r"^  --\S+(?: \S+)?(?:  +|\n {24})\w", shown, re.MULTILINE)
    assert len(explained) == shown.count("\n  --")
    assert max(map(len, shown.splitlines())) < 80


def test_the_general_page_fits_a_screen_and_names_every_game_and_command(page):
    shown = page("--help")
    assert len(shown.splitlines()) < 24
    assert max(map(len, shown.splitlines())) < 80
    wanted = {*catalog.NAMES, *catalog.ALIASES, *options._SUBCOMMANDS, "--menu", "--daily"}
    assert wanted <= set(re.findall(r"[\w-]+", shown))


@pytest.mark.parametrize(
    ("words", "same"),
    [
        ("--help micro", "micro --help"),
        ("--seed 1 MICRO --solo -h", "micro --help"),
        ("-h daleks", "unix --help"),
        ("--help resume", "resume --help"),
        ("--help nonsense", "--help"),
    ],
)
def test_the_topic_may_stand_before_or_after(words, same, page):
    assert page(words) == page(same)


def test_the_terminal_page_explains_what_the_others_only_name(page):
    named = FLAG.findall(page("micro --help").partition("--help terminal")[2])
    assert "--port" in named
    assert re.findall(r"^  (--\S+)", page("--help terminal"), re.MULTILINE) == named


@pytest.mark.parametrize("command", options._SUBCOMMANDS)
def test_a_command_lists_and_explains_exactly_its_options(command, page):
    parser = parser_of(options._SUBCOMMANDS[command])
    listed = re.findall(r"^  (?:-h, )?(--[a-z-]+)", page(f"{command} --help"), re.MULTILINE)
    assert sorted(listed) == sorted(flags_of(parser))
    assert all(action.help for action in flags_of(parser).values())


def test_commands_show_their_own_keys_and_games(page):
    assert "faster, slower" in page("replay --help")
    assert "Micro Robots" in page("edit micro --help")
    assert "Ricochet Robots" not in page("edit micro --help")
    games = page("autoplay --help").partition("games:")[2].replace(",", "").split()
    assert games == [game.name for game in catalog.games() if game.autoplays]


def test_a_wrong_option_points_to_the_page_of_its_game(capsys):
    assert main(["micro", "--chips", "0"]) == 2
    assert "See 'cpm-robots micro --help'." in capsys.readouterr().err
