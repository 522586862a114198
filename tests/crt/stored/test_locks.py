"""Each change to a shared file holds its lock from the reading to the writing."""

import fcntl
from dataclasses import replace

import pytest

from robots.crt import Line, find
from robots.crt.links.host import system
from robots.crt.stored import profiles, settings, user_library
from robots.crt.stored.folders import data_folder, edit_lock_file, server_pid_file, terminals_folder
from robots.engine import savefile, scores
from robots.games import catalog
from robots.games.tabletop import document
from robots.menu import choices as options
from robots.serve.pid_file import server_lock
from robots_config.cli import main
from robots_config.stored import choices

PORT = "/dev/ttyNONE"
MINE = replace(find("vt100"), name="mine", aliases=())
PROFILE = profiles.Profile(["--echo"], [])
SCORE = scores.ScoreEntry("cpm", "21x78", 10, "ANN", "2026-01-01", (), "one")


@pytest.fixture
def watch(monkeypatch):
    """Records whether a lock is held at each call of `owner.name`, and as each file is replaced."""

    def watch(lock_file, owner, name):
        held = {}

        def spy_on(owner, name):
            function = getattr(owner, name)

            def spy(*args, **options):
                held[name] = held.get(name, True) and is_held(lock_file)
                return function(*args, **options)

            monkeypatch.setattr(owner, name, spy)

        spy_on(owner, name)
        spy_on(system, "replace")
        return held

    return watch


def is_held(lock_file):
    lock_file.parent.mkdir(parents=True, exist_ok=True)
    with lock_file.open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


EDITS = {
    "save a profile": (profiles, "load", lambda: profiles.save("new", PROFILE)),
    "forget a profile": (profiles, "load", lambda: profiles.forget("old")),
    "use a line": (settings, "load", lambda: choices.use(find("vt52"), Line(PORT))),
    "change a line": (choices, "use", lambda: main(["use", "vt100", "--force", "--baud=300"])),
    "name a line": (settings, "load", lambda: choices.name_line(PORT, "den")),
    "forget a line": (settings, "load", lambda: choices.forget(PORT)),
    "delete a description": (
        settings,
        "load",
        lambda: choices.delete(terminals_folder() / "mine.toml"),
    ),
    "store a description": (
        user_library,
        "stored_file",
        lambda: user_library.save(replace(MINE, rows=25)),
    ),
    "export a description": (
        user_library,
        "_back_up",
        lambda: user_library.write(data_folder() / "out.toml", MINE),
    ),
    "remember an option": (options, "_load", lambda: options._remember("cpm", "safe", True)),
}


@pytest.mark.parametrize(("owner", "reader", "edit"), EDITS.values(), ids=list(EDITS))
def test_an_edit_holds_the_lock(watch, owner, reader, edit):
    profiles.save("old", PROFILE)
    choices.use(find("vt100"), Line(PORT))
    choices.use(MINE, None)
    held = watch(edit_lock_file(), owner, reader)
    edit()
    assert held == {reader: True, "replace": True}
    assert not is_held(edit_lock_file())


@pytest.mark.parametrize("finish", [document.Document.save, document.Document.close])
def test_a_board_is_written_under_the_lock(watch, tmp_path, finish):
    path, editor = tmp_path / "b.txt", catalog.find("micro").editor()
    path.write_text(f"A title\n{editor.write(editor.blank())}")
    board = document.Document(path, editor)
    for key in "w6":
        board.change(editor.press(board.draft, key))
    held = watch(edit_lock_file(), document, "_unused")
    finish(board)
    assert held == {"_unused": True, "replace": True}


@pytest.mark.parametrize(
    "change",
    [lambda: scores.add(SCORE), lambda: scores.remove(list)],
    ids=["add", "remove"],
)
def test_scores_are_changed_under_their_lock(watch, change):
    scores.add(SCORE)
    scores.score_file().write_text(scores.score_file().read_text().replace("\n", " "))
    held = watch(scores.lock_file(), scores, "_read")
    change()
    assert held == {"_read": True, "replace": True}


def test_no_second_server_can_read_the_pid_before_it_is_written(watch):
    held = watch(edit_lock_file(), system, "try_lock")
    with server_lock():
        assert held == {"try_lock": True} and is_held(server_pid_file())
    assert not is_held(server_pid_file())


def test_asking_whether_a_save_is_in_use_leaves_it_free(tmp_path):
    with (tmp_path / "game").open("w") as file:
        assert not savefile._is_locked(file.fileno())
        assert not is_held(tmp_path / "game")
