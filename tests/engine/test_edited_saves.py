"""Saves as editors and other systems leave them, and saves that two processes want."""

import fcntl
import json
import re
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from robots.engine import savefile, saves
from robots.engine.rules import Setup
from robots.engine.savefile import END, StoredFileError
from robots.games import catalog

NOTES = "\n# my cpm-robots-game, café\n  # end 12345678\n"


def saved(*moves, player="ann"):
    match = catalog.new_match(Setup("cpm", 2, 9, 20, {"practice": True}), player).autosave()
    for move in moves:
        match.play(move)
    match.close()
    return match.path


def moves_in(path):
    return [move for move, _ in catalog.replay(path)][1:]


@st.composite
def editors(draw):
    newline = draw(st.sampled_from(["\n", "\r\n", "\r"]))
    gaps = st.sampled_from(["\n", "\n", " \t\n", "\n\n", "\n  \n", "\n" * 300, NOTES])
    start = draw(st.sampled_from(["", "\ufeff"])) + draw(
        st.sampled_from(["", "\n", " \n\n", NOTES[1:]])
    )
    end = draw(
        gaps | st.sampled_from(["", " ", "\n  ", "\n# note", "\x1a", "\n\x1a\nend 12345678\n"])
    )
    padding = draw(st.sampled_from(["", "\x1a" * 90, "\0" * 90]))
    encoding = draw(st.sampled_from(["utf-8", "utf-8", "utf-16-le", "utf-16-be"]))
    between = draw(st.lists(gaps, min_size=8, max_size=8))

    def edit(path):
        body = re.sub("\n", lambda _: between.pop(), path.read_text().rstrip())
        path.write_bytes((start + body + end + padding).replace("\n", newline).encode(encoding))

    return edit


@pytest.mark.slow
@given(
    editors(), st.lists(st.sampled_from(["relocate", "hint"]), min_size=1, max_size=6), st.text()
)
def test_an_edited_save_resumes_and_opens_again(edit, moves, player):
    path = saved(*moves, player=player)
    edit(path)
    for move in ("relocate", END):
        assert path in saves.unfinished_games()
        match = catalog.resume(path)
        match.play(move)
        match.close()
        assert (match.warnings, match.player) == ([], player)
    assert moves_in(path) == [*moves, "relocate", END]
    assert path not in saves.unfinished_games()
    path.unlink()


@given(editors())
@pytest.mark.slow
def test_an_edited_finished_game_stays_finished(edit):
    path = saved("relocate", END)
    edit(path)
    assert (list(saves.unfinished_games()), savefile.is_saved_game(path)) == ([], True)
    path.unlink()


def test_damage_is_placed_by_the_editors_line_numbers():
    path = saved("relocate", "hint")
    path.write_bytes(path.read_bytes().replace(b"\nhint", b"\r\n\r\n\nhunt"))
    with pytest.raises(StoredFileError, match=r"line 5.*from its last good move"):
        catalog.resume(path)


@pytest.mark.parametrize(
    "facts",
    [
        {"seed": float("inf")},
        {"rows": 10**9},
        {"player": "x" * 100_000},
        {"game": "micro", "options": {"solo": True, "board": 5}},
        {"game": "micro", "options": {"solo": True, "chips": float("inf")}},
    ],
)
def test_an_absurd_header_is_refused(facts):
    path = saved("hint")
    usual = json.loads(path.read_text().split("\n")[0].split(" ", 2)[2][:-9])
    text = f"{savefile.MAGIC} 1 {json.dumps(usual | facts)}"
    path.write_bytes(savefile.checked_line(text, savefile.next_check(0, text, b"")))
    with pytest.raises(StoredFileError):
        catalog.resume(path)


def test_a_save_is_locked_before_it_is_read(monkeypatch):
    path, read, free = saved("hint"), savefile.read, []
    monkeypatch.setattr(
        savefile, "read", lambda p: free.append([*saves.unfinished_games()]) or read(p)
    )
    catalog.resume(path).close()
    assert free == [[]]


def test_a_new_save_is_locked_before_it_is_seen(monkeypatch):
    replace, seen = Path.replace, []

    def watched(draft, path):
        replace(draft, path)
        seen.append((saves.all_games(), list(saves.unfinished_games())))

    monkeypatch.setattr(Path, "replace", watched)
    path = saved("hint")
    assert seen == [([path], [])]


def test_resume_waits_for_one_who_only_lists(monkeypatch):
    path = saved("hint")
    with path.open() as lister:
        fcntl.flock(lister, fcntl.LOCK_SH)
        monkeypatch.setattr(savefile.time, "sleep", lambda _: lister.close())
        match = catalog.resume(path)
        assert (lister.closed, match.saved) == (True, True)
    match.close()


@pytest.mark.parametrize("after", [b"\n", b"\r\n", b" \n\n", b"\n# caf\xe9\n", b"\n# note"])
def test_a_torn_move_is_dropped_though_an_editor_ended_its_line(after):
    path = saved("hint", "relocate")
    whole = path.read_bytes().replace(b"\nhint", b"\n# d\xe9j\xe0 vu\nhint")
    for cut in range(2, len("relocate 12345678\n")):
        path.write_bytes(whole[:-cut] + after)
        match = catalog.resume(path)
        match.play("hint")
        match.close()
        assert (match.warnings, moves_in(path)) == (["A torn last move was dropped"], ["hint"] * 2)
        assert after.strip() in path.read_bytes()


@pytest.mark.parametrize(
    "recording", sorted(Path(__file__).parents[1].glob("samples/recordings/*.game"))
)
def test_every_kind_of_move_can_be_torn(recording):
    header, *lines = recording.read_bytes().splitlines(keepends=True)
    for line in {line.split()[0]: line for line in lines}.values():
        for length in range(1, len(line) - 1):
            assert savefile.parse(recording, header + line[:length] + b"\n").torn, line[:length]


def test_the_cure_for_damage_works():
    path = saved("relocate", "hint", "hint")
    lines = path.read_text().replace("hint", "hunt", 1).splitlines(keepends=True)
    path.write_text("".join(lines))
    with pytest.raises(StoredFileError, match="line 3"):
        catalog.resume(path)
    path.write_text("".join(lines[:2]))
    assert moves_in(path) == ["relocate"]


def by_rename(path, data):
    path.with_suffix(".new").write_bytes(data)
    path.with_suffix(".new").replace(path)


@pytest.fixture(params=["new", "resumed"])
def playing(request):
    if request.param == "new":
        match = catalog.new_match(Setup("cpm", 2, 9, 20, {"practice": True})).autosave()
    else:
        match = catalog.resume(saved("relocate"))
        match.play("undo")
    match.play("relocate")
    match.play("hint")
    yield match
    match.close()


@pytest.mark.parametrize("later", [[], ["hint", "relocate"]])
@pytest.mark.parametrize("write", [by_rename, Path.write_bytes])
@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.encode() + b"# mine",
        lambda text: text.replace("\n", "\r\n# mine\r\n").encode("utf-16"),
        lambda text: text[: text.rindex("hint")].encode() + b"# mine\n",
    ],
)
def test_a_save_edited_in_play_keeps_the_edit_and_every_move(playing, edit, write, later):
    path, before = playing.path, moves_in(playing.path)
    edited = edit(path.read_text())
    write(path, edited)
    for move in later:
        playing.play(move)
        assert moves_in(playing.path)[-1] == move
    playing.close()
    assert (path.read_bytes(), moves_in(playing.path)) == (edited, before + later)
    assert playing.warnings == [f"The save was changed, so the game is now in {playing.path.name}"]


def test_a_changed_save_is_written_again_in_its_own_folder(tmp_path):
    match = catalog.new_match(Setup("cpm", 2, 9, 20, {})).autosave(tmp_path / "visitor")
    match.play("hint")
    by_rename(match.path, b"mine")
    match.close()
    assert (match.path.parent, moves_in(match.path)) == (tmp_path / "visitor", ["hint"])


@pytest.mark.parametrize("later", [[], ["hint"]])
@pytest.mark.parametrize("delete", [Path.unlink, lambda path: shutil.rmtree(path.parent)])
def test_a_save_deleted_in_play_is_written_again(playing, delete, later):
    path, before = playing.path, moves_in(playing.path)
    delete(path)
    for move in later:
        playing.play(move)
    playing.close()
    assert moves_in(path) == before + later


@pytest.mark.parametrize("write", [by_rename, Path.write_bytes])
def test_a_save_spoilt_in_play_is_left_and_the_game_gets_a_new_name(playing, write):
    path, before = playing.path, moves_in(playing.path)
    spoilt = path.read_bytes().replace(b"hint", b"hunt")
    write(path, spoilt)
    playing.close()
    assert (path.read_bytes(), moves_in(playing.path)) == (spoilt, before)
    assert playing.path.name in playing.warnings[0]


def test_a_copy_that_another_process_took_up_is_left_to_it(playing):
    path, before = playing.path, moves_in(playing.path)
    by_rename(path, path.read_bytes())
    other = catalog.resume(path)
    playing.play("hint")
    other.play("relocate")
    other.close()
    assert (moves_in(path), moves_in(playing.path)) == ([*before, "relocate"], [*before, "hint"])


def test_a_save_that_cannot_be_written_again_is_not_called_saved(playing):
    shutil.rmtree(savefile.games_folder())
    savefile.games_folder().touch()
    playing.close()
    assert (playing.saved, playing.warnings[0][:14]) == (False, "Game not saved")
