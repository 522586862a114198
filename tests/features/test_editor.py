"""The board editor, with Micro Robots' half."""

from pathlib import Path

import pytest

from tests.support.screens import QUICK, run

TEXT = (Path(__file__).parents[1] / "samples/micro.txt").read_text()


@pytest.fixture
def board(tmp_path):
    return tmp_path / "b.txt"


@pytest.mark.slow
@pytest.mark.in_process
def test_a_board_is_typed_saved_and_played(anywhere, board):
    screen = anywhere("edit", "micro", board).wait("36 cells are empty")
    screen.type(TEXT.replace("\n", "\r"))
    screen.wait("ready to play").type("qy")
    assert screen.exit_status() == 0
    assert board.read_text() == TEXT
    anywhere("micro", *QUICK, "--solo", "--board", board).wait("Puzzle 1")


@pytest.mark.in_process
def test_an_unfinished_board_is_saved_and_taken_up_again(console, board):
    screen = console("edit", "micro", board).wait("36 cells")
    screen.type("ry44ysq")
    screen.wait("To go on: cpm-robots edit micro")
    assert board.read_text().startswith("Y4 Y4 .. .. .. ..\n")
    console("edit", "micro", board).wait("More than once: Y4")


@pytest.mark.in_process
def test_the_mouse_alone_is_enough(console, board):
    board.write_text(TEXT)
    screen = console("edit", "micro", board).wait("ready to play")
    screen.click("empty")
    screen.wait("1 cell is empty").click("undo")
    screen.wait("ready to play").click("quit")
    screen.wait("To play it: cpm-robots micro --board")


@pytest.mark.in_process
def test_an_interrupt_keeps_both_the_file_and_the_changes(console, board):
    board.write_text(TEXT)
    screen = console("edit", "micro", board).wait("ready to play")
    screen.type("x")
    screen.wait("not saved").type("\x03")
    assert screen.exit_status() == 0
    assert board.read_text() == TEXT
    assert board.with_name("b.txt.unsaved").read_text() == ".." + TEXT[2:]


@pytest.mark.in_process
def test_discarding_writes_nothing(console, board):
    screen = console("edit", "micro", board).wait("36 cells")
    screen.type("w6qn")
    assert screen.exit_status() == 0
    assert list(board.parent.glob("b.txt*")) == []


@pytest.mark.in_process
def test_what_was_typed_by_hand_is_set_aside_once(console, board):
    board.write_text("From the box\n" + TEXT)
    screen = console("edit", "micro", board).wait("ready to play")
    screen.type("xszsq")
    assert screen.exit_status() == 0
    kept = {path.name: path.read_text() for path in board.parent.glob("b.txt*")}
    assert kept == {"b.txt": TEXT, "b.txt.old": "From the box\n" + TEXT}


@pytest.mark.in_process
def test_a_failed_save_says_so_and_the_work_is_kept_elsewhere(console, board, home):
    screen = console("edit", "micro", board / "inner").wait("36 cells")
    board.write_text("in the way")
    screen.type("w6qy")
    screen.wait("Not saved").type("\x03")
    screen.exit_status()
    (kept,) = home.rglob("board.unsaved")
    assert kept.read_text().startswith("W6 ..")


@pytest.mark.parametrize("content", [b"Dear Ann,\n", b"\x7fELF\0\0\1" * 40, TEXT[3:].encode()])
@pytest.mark.in_process
def test_a_file_that_is_no_board_is_left_alone(board, content):
    board.write_bytes(content)
    result = run("cpm-robots", "edit", "micro", board)
    assert (result.returncode, board.read_bytes()) == (2, content)
    assert str(board) in result.stderr


@pytest.mark.in_process
def test_a_chase_game_has_no_editor(board):
    assert "the editor is for micro" in run("cpm-robots", "edit", "cpm", board).stderr
