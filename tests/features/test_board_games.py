"""Micro Robots and Ricochet Robots, played to the end."""

from pathlib import Path

import pytest

from tests.support.screens import QUICK

SAMPLES = Path(__file__).parents[1] / "samples"


@pytest.mark.in_process
def test_a_board_game_is_set_up_without_a_shell(serial):
    screen = serial("micro").wait("Learn")
    screen.type("dff")
    screen.wait("hard").type("c")
    screen.wait("Lay the tiles").type("\r")
    screen.wait("Player2").wait("Bot1")


@pytest.mark.parametrize("game", ["micro", "ricochet"])
@pytest.mark.in_process
def test_board_games_are_clear_in_capitals_on_52_columns(console, game):
    screen = console(game, *QUICK, "--emulate", "osborne52", "--baud", 115200).wait("for help")
    screen.type("\r")
    screen.wait("Bot1")
    console(game, *QUICK, "--emulate", "adm3a-upper", "--baud", 115200).wait("FOR HELP")


@pytest.mark.parametrize("game", ["micro", "ricochet"])
@pytest.mark.in_process
def test_the_computers_play_the_demo(console, game):
    console(game, "--demo", "--seed", 1).wait("The computers are").wait("Bot2")
