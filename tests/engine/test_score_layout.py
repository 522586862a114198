"""Scores are ranked, the file may be edited, and scores get their marks."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from robots.cli import main, play
from robots.engine import scores
from robots.games import catalog

OPTIONS = {name for game in catalog.games() for name in game.options}
MARKED = {n for game in catalog.games() for n, each in game.options.items() if each.marks_score}
# The reasons are beside each game's marked options.
UNMARKED = {"safe", "auto_teleport", "race", "jump", "practice"}
UNMARKED |= {"solo", "players", "computer", "timer"}
ENTRY = scores.ScoreEntry("cpm", "21x78", 10, "ann", "2026-01-01", (), "own")
AWKWARD = st.sampled_from(["ann", "Zoë", '",\n', ', "id": "1"}', "\ud800"])
ENTRIES = st.builds(
    scores.ScoreEntry,
    st.sampled_from(["cpm", "cpm", "bsd"]),
    st.sampled_from(["21x78", "21x78", "9x9"]),
    st.integers(0, 5),
    AWKWARD,
    st.just("2026-01-01"),
    st.tuples(AWKWARD),
    st.integers(0, 60).map(str) | AWKWARD,
)


def store(entries):
    scores.score_file().parent.mkdir(parents=True, exist_ok=True)
    table = {"format": 1, "scores": [entry._asdict() for entry in entries]}
    scores.score_file().write_text(json.dumps(table, indent=1))


@given(st.lists(ENTRIES, min_size=20, max_size=50), st.lists(ENTRIES, min_size=1, max_size=3))
@pytest.mark.exhaustive
def test_the_scores_read_back_in_order_of_rank(model, added):
    store(model)
    for new in added:
        assert scores.add(new) == []
        model = [*(entry for entry in model if entry.id != new.id), new]
        assert scores.load() == sorted(scores.load(), key=lambda e: (-e.score, e.date, e.id))
        assert sorted(scores.load()) == sorted(model)


def test_an_edit_by_hand_is_noticed():
    scores.add(ENTRY)
    scores.add(ENTRY._replace(score=20, id="other"))
    path = scores.score_file()
    path.write_text(path.read_text().replace('"score": 10', '"score": 30'))
    assert [entry.score for entry in scores.load()] == [30, 20]
    path.write_text(path.read_text().replace('"score": 30', '"score": x'))
    assert "set aside" in scores.add(ENTRY)[0]


def test_every_option_of_a_game_is_marked_or_has_a_reason_not_to_be():
    assert sorted([*MARKED, *UNMARKED]) == sorted(OPTIONS)


def test_the_manual_names_the_marked_options():
    manual = (Path(__file__).parents[2] / "docs/rules.md").read_text()
    named = re.findall(r"`--([\w-]+)`", re.search(r"A score is marked[^.]*", manual)[0])
    marks = [mark for game in catalog.games() for mark in game.marks(dict.fromkeys(OPTIONS, 2))]
    assert sorted(named) == sorted(set(marks))


@pytest.mark.parametrize(
    ("words", "marks"),
    [
        ("micro --least 3 --expert", ["least", "expert"]),
        ("micro --least 1 --timer 5", []),
        ("ricochet --clear-robot --no-turn", ["clear-robot", "no-turn"]),
    ],
)
def test_options_reach_the_marks(words, marks, monkeypatch):
    given = []
    monkeypatch.setattr(play, "run_session", lambda _, chosen, begin: given.append(chosen.options))
    assert main(words.split()) == 0
    assert catalog.find(words.split()[0]).marks(*given) == marks
