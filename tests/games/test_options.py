"""One Option record gives a game its flag, its help, its menu row, its mark and its check."""

import subprocess
import sys

import pytest

from robots.cli import main, play
from robots.crt.opening.option import Option
from robots.crt.opening.option_rows import option_rows
from robots.engine.options import read_options
from robots.engine.rules import SetupError
from robots.games import catalog

WALLS = Option(
    "extra_walls", "add walls", int, 2, bounds=(1, 9), label="Walls", cycle=(2, 5), marks_score=True
)


@pytest.fixture
def given(monkeypatch):
    """The options of each session that `main` would have run."""
    found = []
    monkeypatch.setattr(play, "run_session", lambda _, chosen, begin: found.append(chosen.options))
    return found


@pytest.mark.parametrize("name", ["unix", "micro"])
def test_a_record_is_all_that_a_new_option_needs(name, given, monkeypatch, capsys):
    game = catalog.find(name)
    monkeypatch.setitem(game.options, WALLS.name, WALLS)
    assert main(["--extra-walls", "5", name]) == 0
    assert (given, game.marks(*given)) == ([{"extra_walls": 5}], ["extra-walls"])
    assert game.menu_options[WALLS.name] is WALLS
    assert main(["bsd", "--extra-walls=5"]) == main([name, "--extra-walls=10"]) == 2
    with pytest.raises(SystemExit):
        main([name, "--help"])
    shown, errors = capsys.readouterr()
    assert "  --extra-walls N       add walls (2)\n" in shown
    assert f"--extra-walls is not for bsd, only for {name}\n" in errors
    assert "must be a whole number from 1 to 9" in errors


def test_a_shared_flag_has_the_bounds_of_the_game_that_is_named(given, capsys):
    assert main(["micro", "--least", "30"]) == 0
    assert main(["--least", "11", "--solo", "RICOCHET"]) == 2
    assert "from 1 to 10" in capsys.readouterr().err


@pytest.mark.parametrize("value", [0, True, 2.0, "2", None, [2]])
def test_a_stored_value_is_checked(value):
    with pytest.raises(SetupError, match="extra_walls must be a whole number from 1 to 9"):
        read_options([WALLS], {WALLS.name: value})


def test_a_row_cycles_through_its_values():
    values, shown = {WALLS.name: 7}, []
    for _ in range(4):
        [row] = option_rows([WALLS], values)
        shown.append(row.label)
        row.action()
    assert shown == [f"Walls{value:15}" for value in (7, 2, 5, 2)]


@pytest.mark.slow
def test_a_chase_games_flag_loads_no_board_game():
    code = (
        "import sys; from robots.cli import main, play; play.run_session = lambda *_: None;"
        "assert main(['--level', '2', '--safe']) == 0; print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert "robots.games.chase.game" in loaded
    assert "tabletop" not in loaded
