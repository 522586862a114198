"""Removing scores with `scores --remove` and `scores --reset`."""

import errno
import json
import random
import re
import shutil
import threading
from pathlib import Path

import pytest

from robots.cli import main
from robots.cli import scores as command
from robots.cli.scores import id_of
from robots.engine import scores
from robots.engine.saves import stored_at

SAMPLES = Path(__file__).parents[1] / "samples"
ANN = scores.ScoreEntry("cpm", "21x78", 30, "ann", "2026-01-01", ("seed",), "one", 2)
BAD = ANN._replace(score=20, name="BAD", id="two")
GNOME = ANN._replace(game="gnome", score=10, id="three")
ALL = [ANN, BAD, GNOME]


@pytest.fixture(autouse=True)
def _three_scores():
    for entry in ALL:
        scores.add(entry)


@pytest.fixture
def call(capsys):
    def call(*words):
        status = main(["scores", *words])
        return status, "".join(capsys.readouterr())

    return call


def copies():
    return sorted(scores.score_file().parent.glob("scores-removed-*"))


def restore(output):
    shutil.copy(output.split("Kept in ")[1].strip(), scores.score_file())
    return scores.load()


def test_an_id_is_the_same_in_every_release():
    assert id_of(ANN) == "0ed946ce"


@pytest.mark.parametrize("words", [[], ["--reset", "--yes"]])
def test_finding_no_scores_names_the_file_that_was_read(call, words):
    assert str(scores.score_file()) in call("cyleth", *words)[1]


def test_the_list_has_ids_and_a_script_gets_json(call):
    assert re.findall(r"  ID (\w+)\n", call()[1]) == [id_of(entry) for entry in ALL]
    listed = json.loads(call("cpm", "--json")[1])["scores"]
    assert [(each["name"], each["id"]) for each in listed] == [
        (e.name, id_of(e)) for e in (ANN, BAD)
    ]
    assert call("cyleth", "--json") == (0, '{"scores": []}\n')


def test_a_removed_score_reads_back_and_its_id_names_no_other(call):
    status, output = call("--remove", id_of(BAD).upper())
    assert (status, scores.load()) == (0, [ANN, GNOME])
    assert "Removed 20 by BAD (cpm, field 21x78, earlier rules)" in output
    scores.add(BAD._replace(score=25))
    assert call("--remove", id_of(BAD))[0] == 2
    assert restore(output) == [BAD]
    assert stored_at(copies()[0]) == "scores that were set aside"


@pytest.mark.parametrize(("words", "gone"), [([], ALL), (["cpm"], [ANN, BAD])])
def test_a_reset_keeps_what_it_removes(call, words, gone):
    status, output = call("--reset", *words, "--yes")
    assert (status, scores.load()) == (0, ALL[len(gone) :])
    status, again = call("--reset", *words, "--yes")
    assert (status, again.startswith("No scores to remove"), len(copies())) == (0, True, 1)
    assert scores.add(ANN) == []
    assert restore(output) == gone


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["--remove", ""], "no score has the ID ''"),
        (["--remove", id_of(BAD)[:7]], "no score has the ID"),
        (["--remove", id_of(BAD), "gnome"], "no score of gnome"),
        (["--reset"], "add --yes"),
        (["--reset", "--yes", "--all"], "--all is for listing"),
        (["--yes"], "--yes goes with --reset"),
    ],
)
def test_a_wrong_call_removes_nothing(call, words, reason):
    status, output = call(*words)
    assert reason in output
    assert (status, scores.load(), copies()) == (2, ALL, [])


def test_scores_that_share_an_id_are_offered_longer_ones(call, monkeypatch):
    monkeypatch.setattr(command, "_ID_LENGTH", 1)
    others = (ANN._replace(score=5, id=str(number)) for number in range(999))
    twin = next(other for other in others if id_of(other, 1) == id_of(BAD, 1))
    scores.add(twin)
    status, output = call("--remove", id_of(BAD, 1))
    assert (status, scores.load()) == (2, [*ALL, twin])
    assert call("--remove", re.search(r"(\w+)  20 by BAD", output)[1])[0] == 0
    assert scores.load() == [ANN, GNOME, twin]


@pytest.mark.parametrize("text", ["{", '{"format": 2}', '{"format": 1, "scores": [{"game": 1}]}'])
def test_a_table_that_cannot_be_read_is_left_alone(call, text):
    scores.score_file().write_text(text)
    assert call("--reset", "--yes")[0] == call("--remove", id_of(BAD))[0] == 2
    assert (scores.score_file().read_text(), copies()) == (text, [])


@pytest.mark.parametrize("failing", ["scores-removed-", "scores.json"])
def test_nothing_is_removed_if_either_file_cannot_be_written(call, monkeypatch, failing):
    def write(path, data, write=scores.write_atomically):
        if path.name.startswith(failing):
            raise OSError(errno.ENOSPC, "No space left on device")
        write(path, data)

    monkeypatch.setattr(scores, "write_atomically", write)
    status, output = call("--reset", "--yes")
    assert "No space left on device; nothing was removed" in output
    assert (status, scores.load(), copies()) == (2, ALL, [])


def test_an_earlier_copy_is_never_overwritten(monkeypatch):
    draws = iter([b"aa", b"aa", b"bb"])
    monkeypatch.setattr(scores.time, "strftime", lambda _: "now")
    monkeypatch.setattr(scores.os, "urandom", lambda _: next(draws))
    scores.remove(lambda _: [ANN])
    scores.remove(lambda _: [BAD])
    assert len(copies()) == 2


def test_removals_and_additions_at_once_lose_nothing():
    added = [ANN._replace(id=str(number)) for number in range(15)]
    adder = threading.Thread(target=lambda: [scores.add(entry) for entry in added])
    adder.start()
    chance = random.Random(1)
    for _ in range(15):
        scores.remove(lambda entries: [entry for entry in entries if chance.random() < 0.3])
    adder.join()
    found = scores.load()
    for copy in copies():
        shutil.copy(copy, scores.score_file())
        found += scores.load()
    assert sorted(found) == sorted([*ALL, *added])


@pytest.mark.exhaustive_except("released")
@pytest.mark.parametrize("release", ["released", "ce707e8", "7975292"])
def test_a_terminal_lists_the_ids_of_a_released_table(console, call, release):
    shutil.copy(SAMPLES / release / "data/scores.json", scores.score_file())
    count, screen = len(scores.load()), console("scores", "--all")
    assert screen.exit_status() == 0
    ids = re.findall(r"  ID (\w{8})", bytes(screen.received).decode())
    assert [call("--remove", each)[0] for each in ids] == [0] * count
    assert scores.load() == []


@pytest.mark.exhaustive_except("yes")
@pytest.mark.parametrize(
    "answer",
    ["y\r", "\r", "no\r", "\x04", "\x03"],
    ids=["yes", "return", "no", "eof", "ctrl-c"],
)
def test_a_reset_asks_on_a_terminal(console, answer):
    screen = console("scores", "--reset", "cpm").wait("Remove 2 scores of cpm?")
    late = GNOME._replace(score=5, id="late")
    assert scores.add(late) == []  # The question does not hold the lock.
    screen.type(answer)
    agreed = answer == "y\r"
    screen.wait("Kept in" if agreed else "nothing was removed")
    assert screen.exit_status() == (0 if agreed else 1)
    assert scores.load() == [*([GNOME] if agreed else ALL), late]
