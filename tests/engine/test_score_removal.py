"""Removing scores with `scores --remove` and `--reset`, and restoring them."""

import errno
import json
import random
import re
import shlex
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


def undo(call, output):
    """Run the command that a removal printed."""
    program, command, *words = shlex.split(output.split("To undo this: ")[1])
    assert (program, command) == ("cpm-robots", "scores")
    status, said = call(*words)
    assert status == 0
    return said


def test_an_id_is_the_same_in_every_release():
    assert id_of(ANN) == "0ed946ce"


@pytest.mark.parametrize("words", [[], ["--reset", "--yes"]])
def test_finding_no_scores_names_the_file_that_was_read(call, words):
    assert str(scores.score_file()) in call("cyleth", *words)[1]


def test_the_list_has_ids_and_a_script_gets_json(call):
    assert re.findall(r"  ([0-9a-f]{8})\b", call()[1]) == [id_of(entry) for entry in ALL]
    listed = json.loads(call("cpm", "--json")[1])["scores"]
    assert [(each["name"], each["id"]) for each in listed] == [
        (e.name, id_of(e)) for e in (ANN, BAD)
    ]
    assert call("cyleth", "--json") == (0, '{"scores": []}\n')


def test_a_removed_score_reads_back_and_its_id_names_no_other(call):
    status, output = call("--remove", id_of(BAD).upper())
    assert (status, scores.load()) == (0, [ANN, GNOME])
    assert "Removed 20 by BAD (ROBOTS for CP/M, earlier rules, assisted)" in output
    scores.add(BAD._replace(score=25))
    assert call("--remove", id_of(BAD))[0] == 2
    assert scores.read_copy(copies()[0]) == [BAD]
    assert stored_at(copies()[0]) == "scores that were set aside"


@pytest.mark.parametrize(("words", "gone"), [([], ALL), (["cpm"], [ANN, BAD])])
def test_a_reset_keeps_what_it_removes(call, words, gone):
    status, output = call("--reset", *words, "--yes")
    assert (status, scores.load()) == (0, ALL[len(gone) :])
    status, again = call("--reset", *words, "--yes")
    assert (status, again.startswith("No scores to remove"), len(copies())) == (0, True, 1)
    assert scores.add(ANN) == []
    assert "already had 1 score " in undo(call, output)
    assert scores.load() == ALL


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["--remove", ""], "no score has the ID ''"),
        (["--remove", id_of(BAD)[:7]], "no score has the ID"),
        (["--remove", id_of(BAD), "gnome"], "no score for GNOME"),
        (["--reset"], "add --yes"),
        (["--reset", "--yes", "--all"], "--all is for listing"),
        (["--restore", "x", "--all"], "--all is for listing"),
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
    ids = re.findall(r" ([0-9a-f]{8})\b", bytes(screen.received).decode())
    assert [call("--remove", each)[0] for each in ids] == [0] * count
    assert scores.load() == []


@pytest.mark.exhaustive_except("yes")
@pytest.mark.parametrize(
    "answer",
    ["y\r", "\r", "no\r", "\x04", "\x03"],
    ids=["yes", "return", "no", "eof", "ctrl-c"],
)
def test_a_reset_asks_on_a_terminal(console, answer):
    screen = console("scores", "--reset", "cpm").wait("Remove 2 scores of ROBOTS for CP/M?")
    late = GNOME._replace(score=5, id="late")
    assert scores.add(late) == []  # The question does not hold the lock.
    screen.type(answer)
    agreed = answer == "y\r"
    screen.wait("To undo this" if agreed else "nothing was removed")
    assert screen.exit_status() == (0 if agreed else 1)
    assert scores.load() == [*([GNOME] if agreed else ALL), late]


def test_scores_regain_their_ranks_among_ties_in_any_order_and_only_once(call):
    chance = random.Random(1)
    for number in chance.sample(range(8), 8):
        field, date = chance.choice(["21x78", "9x9"]), f"2026-01-0{chance.randint(1, 2)}"
        scores.add(ANN._replace(id=str(number), field=field, date=date))
    before = call("--all")
    removals = [call("--remove", id_of(entry))[1] for entry in chance.sample(scores.load(), 6)]
    chance.shuffle(removals)
    assert all(undo(call, output).startswith("Restored ") for output in removals)
    assert call("--all") == before
    assert not any("Restored" in undo(call, output) for output in removals)
    assert call("--all") == before


@pytest.mark.parametrize("step", [1, -1])
def test_a_game_that_went_on_keeps_its_later_score(call, step):
    later = BAD._replace(score=25)
    removals = [call("--remove", id_of(BAD))[1]]
    scores.add(later)
    removals.append(call("--remove", id_of(later))[1])
    for output in removals[::step]:
        undo(call, output)
    assert scores.load() == [ANN, later, GNOME]


def test_the_command_that_undoes_survives_an_awkward_folder(call, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "Zoë's $data"))
    scores.add(ANN)
    undo(call, call("--reset", "--yes")[1])
    assert scores.load() == [ANN]


def test_one_games_scores_can_be_restored_alone(call):
    call("--reset", "--yes")
    assert "has no scores for Cyleth" in call("cyleth", "--restore", str(copies()[0]))[1]
    assert call("gnome", "--restore", str(copies()[0]))[0] == 0
    assert scores.load() == [GNOME]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("release", ["released", "ce707e8", "7975292"])
def test_a_released_file_is_restored_even_over_a_damaged_one(call, tmp_path, release, encoding):
    sample, copy = SAMPLES / release / "data/scores.json", tmp_path / "copy.json"
    shutil.copy(sample, scores.score_file())
    expected = scores.load()
    copy.write_text(sample.read_text(), encoding, newline="\r\n")
    scores.score_file().write_text("{")
    status, output = call("--restore", str(copy))
    assert (status, scores.load()) == (0, expected)
    assert "Damaged scores set aside" in output


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (None, "No such file"),
        (b"\0\1\2", "binary file"),
        (b'{"format": 1, "scores": [\n{"game', "line 2 is not valid JSON"),
        (b'{"scores": []}', "lacks a format number"),
        (b'{"format": 1, "scores": ""}', "a list of scores"),
        (b"[" * 9999, "not a score file"),
        (b'{"format": 1, "scores": [GOOD, {"game": 1}]}', "score 2 has a missing"),
        (b'{"format": 2, "scores": [GOOD]}', "newer format"),
        (b" " * 20_000, "over the limit"),
    ],
    ids=range(9),
)
def test_a_bad_file_restores_nothing(call, monkeypatch, tmp_path, content, reason):
    monkeypatch.setattr(scores, "_MOST_RESTORED_BYTES", 10_240)
    path, before = tmp_path / "file", scores.score_file().read_bytes()
    if content:
        good = json.dumps(ANN._replace(id="new")._asdict())
        path.write_bytes(content.replace(b"GOOD", good.encode()))
    status, output = call("--restore", str(path))
    assert reason in output
    assert (status, scores.score_file().read_bytes()) == (2, before)


def test_a_full_disk_restores_nothing(call, monkeypatch):
    def write(path, data):
        raise OSError(errno.ENOSPC, "No space left on device")

    call("--reset", "--yes")
    monkeypatch.setattr(scores, "write_atomically", write)
    status, output = call("--restore", str(copies()[0]))
    assert "No space left on device; nothing was restored" in output
    assert (status, scores.load()) == (2, [])
