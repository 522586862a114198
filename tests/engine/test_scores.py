"""The score file: concurrent writers, old formats and damage."""

import subprocess
import sys

import pytest

from robots.engine import scores

ADD = """
import sys
from robots.engine import scores
sys.stdin.read()
entry = scores.ScoreEntry("cpm", "21x78", 10, "ann", "2026-01-01", (), sys.argv[1])
sys.exit(len(scores.add(entry)))
"""
ENTRY = scores.ScoreEntry("cpm", "21x78", 10, "ann", "2026-01-01", ("seed",), "one")


def stored(text):
    scores.score_file().parent.mkdir(parents=True)
    scores.score_file().write_text(text)


@pytest.mark.slow
def test_twenty_processes_at_once_lose_no_entry():
    processes = [
        subprocess.Popen([sys.executable, "-c", ADD, str(n)], stdin=subprocess.PIPE)
        for n in range(20)
    ]
    for process in processes:
        process.stdin.close()
    assert [process.wait() for process in processes] == [0] * 20
    assert sorted(int(entry.id) for entry in scores.load()) == list(range(20))


def test_format_1_opens_and_a_resumed_game_replaces_its_entry():
    stored(
        '{"format": 1, "scores": [{"game": "cpm", "field": "21x78", "score": 10, "name": "ann",'
        ' "date": "2026-01-01", "marks": ["seed"], "id": "one"}]}'
    )
    assert scores.load() == [ENTRY]
    scores.add(ENTRY._replace(score=50))
    assert [entry.score for entry in scores.load()] == [50]


@pytest.mark.parametrize("damage", ["", "{", "[]", '{"format": 1, "scores": [{"game": 1}]}'])
def test_a_damaged_table_is_set_aside(damage):
    stored(damage)
    assert "set aside" in scores.add(ENTRY)[0]
    assert scores.load() == [ENTRY]
    assert next(scores.score_file().parent.glob("scores-damaged-*")).read_text() == damage


def test_a_newer_table_is_left_alone():
    stored('{"format": 2}')
    assert "newer format" in scores.add(ENTRY)[0]
    assert scores.score_file().read_text() == '{"format": 2}'


def test_the_level_is_kept():
    for level in (3, 4):
        scores.add(ENTRY._replace(level=level))
    (entry,) = scores.load()
    assert entry.level == 4
