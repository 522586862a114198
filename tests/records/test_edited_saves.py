"""Saves as editors and other systems leave them, and saves that two processes want."""

import fcntl
import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from robots.games.base import Setup
from robots.records import locks, log
from robots.records.log import END, RecordError
from robots.records.match import Match


def saved(*moves, player="ann"):
    match = Match(Setup("cpm", 2, 9, 20, {"practice": True}), player).keep()
    for move in moves:
        match.play(move)
    match.close()
    return match.path


def moves_in(path):
    return [move for move, _ in Match.replay(path)][1:]


@st.composite
def editors(draw):
    newline = draw(st.sampled_from(["\n", "\r\n", "\r"]))
    gaps = st.sampled_from(["\n", "\n", " \t\n", "\n\n", "\n  \n", "\n" * 300])
    start = draw(st.sampled_from(["", "\ufeff"])) + draw(st.sampled_from(["", "\n", " \n\n"]))
    end = draw(gaps | st.sampled_from(["", " ", "\n  ", "\x1a", "\n\x1a\nend 12345678\n"]))
    padding = draw(st.sampled_from(["", "\x1a" * 90, "\0" * 90]))
    encoding = draw(st.sampled_from(["utf-8", "utf-8", "utf-16-le", "utf-16-be"]))
    between = draw(st.lists(gaps, min_size=8, max_size=8))

    def edit(path):
        body = re.sub("\n", lambda _: between.pop(), path.read_text().rstrip())
        path.write_bytes((start + body + end + padding).replace("\n", newline).encode(encoding))

    return edit


@given(
    editors(), st.lists(st.sampled_from(["relocate", "hint"]), min_size=1, max_size=6), st.text()
)
def test_an_edited_save_goes_on_and_opens_again(edit, moves, player):
    path = saved(*moves, player=player)
    edit(path)
    for move in ("relocate", END):
        assert path in log.unfinished_games()
        match = Match.resume(path)
        match.play(move)
        match.close()
        assert (match.warnings, match.player) == ([], player)
    assert moves_in(path) == [*moves, "relocate", END]
    assert path not in log.unfinished_games()
    path.unlink()


@given(editors())
def test_an_edited_finished_game_stays_finished(edit):
    path = saved("relocate", END)
    edit(path)
    assert (list(log.unfinished_games()), log.is_saved_game(path)) == ([], True)
    path.unlink()


def test_damage_is_placed_by_the_editors_line_numbers():
    path = saved("relocate", "hint")
    path.write_bytes(path.read_bytes().replace(b"\nhint", b"\r\n\r\n\nhunt"))
    with pytest.raises(RecordError, match="line 5"):
        Match.resume(path)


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
    text = f"{log.MAGIC} 1 {json.dumps(usual | facts)}"
    path.write_bytes(log.record_line(text, log.chain(0, text, b"")))
    with pytest.raises(RecordError):
        Match.resume(path)


def test_a_save_is_locked_before_it_is_read(monkeypatch):
    path, read, free = saved("hint"), log.read, []
    monkeypatch.setattr(log, "read", lambda p: free.append([*log.unfinished_games()]) or read(p))
    Match.resume(path).close()
    assert free == [[]]


def test_a_new_save_is_locked_before_it_is_seen(monkeypatch):
    replace, seen = Path.replace, []

    def watched(draft, path):
        replace(draft, path)
        seen.append((log.all_games(), list(log.unfinished_games())))

    monkeypatch.setattr(Path, "replace", watched)
    path = saved("hint")
    assert seen == [([path], [])]


def test_resume_waits_for_one_who_only_lists(monkeypatch):
    path = saved("hint")
    with path.open() as lister:
        fcntl.flock(lister, fcntl.LOCK_SH)
        monkeypatch.setattr(locks.time, "sleep", lambda _: lister.close())
        match = Match.resume(path)
        assert (lister.closed, match.saved) == (True, True)
    match.close()
