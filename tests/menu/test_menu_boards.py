"""The menu's way to the board editor."""

import shutil
from pathlib import Path

import pytest

from robots.engine.saves import Saves
from robots.games import catalog
from robots.games.micro.board import CELLS
from tests.support.session import HeadlessSession, visitor_saves

SAMPLES = Path(__file__).parents[1] / "samples"


@pytest.fixture
def folder(home):
    return Saves().boards_folder()


def at_boards(**details):
    session = HeadlessSession(**details)
    session.show_menu()
    return session.press("y")


@pytest.mark.slow
def test_a_board_is_entered_finished_later_and_played(folder):
    first, *rest = CELLS
    session = at_boards().click("New micro board").press(*first, "q", "y")
    assert "It is not finished. 35 cells" in session.click("Play micro-1").text()
    session.click("Edit micro-1").press(*first, *"".join(rest), "s")
    assert "Saved. It is ready" in session.text()
    session.press("q").click("Play micro-1").click("Race")
    assert tuple(session.match.state.board) == tuple(CELLS)
    session.close()
    assert [path.name for path in folder.iterdir()] == ["micro-1.txt"]


@pytest.mark.parametrize("game", ["micro", "ricochet"])
def test_a_file_put_there_is_played_as_the_board_option_plays_it(folder, game):
    folder.mkdir(parents=True)
    shutil.copy(SAMPLES / f"{game}.txt", folder)
    session = at_boards(options={"solo": True}).click(f"Play {game}")
    expected = catalog.find(game).clean_board((SAMPLES / f"{game}.txt").read_text())
    assert session.match.setup.options["board"] == expected
    session.close()


def test_an_interrupt_keeps_a_new_board_and_spares_the_old_one(folder):
    session = at_boards().press("a", *"w6", "s", "q", "a", *"r1")
    session.close()
    assert "W6" in (folder / "micro-1.txt").read_text()
    assert "R1" in (folder / "micro-2.txt").read_text()
    assert session.warnings == [f"Your unsaved changes are in {folder / 'micro-2.txt'}."]


def test_discarded_changes_are_not_kept(folder):
    at_boards().press("a", *"w6", "q", "n").close()
    assert not folder.exists()


@pytest.mark.parametrize("verb", ["Play", "Edit"])
def test_a_file_that_is_no_board_is_refused_in_words(folder, verb):
    folder.mkdir(parents=True)
    (folder / "micro-1.txt").write_text("a shopping list\n")
    text = at_boards().click(f"{verb} micro-1").text()
    assert "It was left alone" in " ".join(text.split())


def test_a_small_screen_is_told_what_the_editor_needs():
    assert "the editor needs" in at_boards(size=(12, 32)).press("b").text()


@pytest.mark.parametrize("make_saves", [lambda: None, visitor_saves], ids=["none", "a visitor's"])
def test_only_the_owner_of_the_folder_has_boards(make_saves):
    assert "Your own boards" not in at_boards(saves=make_saves()).text()
