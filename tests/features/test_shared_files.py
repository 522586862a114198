"""Files that several processes share lose no change, and have one server."""

import contextlib
import os
import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from robots.crt import CrtError, Line, find
from robots.crt.stored import files, settings, user_library
from robots.crt.stored.files import edit_lock, write_atomically
from robots.crt.stored.folders import (
    edit_lock_file,
    server_pid_file,
    settings_file,
    terminals_folder,
)
from robots.engine.saves import stored_at
from robots.games import catalog
from robots.games.tabletop.document import Document
from robots.serve.pid_file import server_lock
from robots_config.cli import main
from robots_config.stored import choices
from tests.support.screens import command, run

PORTS = [f"/dev/ttyNONE{number}" for number in range(6)]
MINE = replace(find("vt100"), name="mine", aliases=())


@pytest.fixture
def at_once(monkeypatch):
    """Calls a function for each item in a thread, with writes so slow that the calls overlap."""
    write = write_atomically

    def slow_write(path, data, **options):
        time.sleep(0.01)
        write(path, data, **options)

    def call(function, items):
        with ThreadPoolExecutor(len(items)) as pool:
            return list(pool.map(function, items))

    monkeypatch.setattr(files, "write_atomically", slow_write)
    return call


@contextlib.contextmanager
def started(*words):
    with subprocess.Popen(command(*words), stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.slow
def test_six_processes_keep_six_lines():
    with contextlib.ExitStack() as stack:
        words = "cpm-robots-config", "use", "vt100", "--force", "--port"
        processes = [stack.enter_context(started(*words, port)) for port in PORTS]
        assert [process.wait() for process in processes] == [0] * 6
    assert sorted(saved.line.port for saved in settings.load().lines) == PORTS


@pytest.mark.slow
def test_no_change_to_the_settings_is_lost(at_once):
    at_once(lambda port: choices.use(replace(MINE, name=f"t{port[-1]}"), Line(port)), PORTS)
    at_once(lambda port: choices.name_line(port, f"desk{port[-1]}"), PORTS)
    kept = sorted((saved.name, saved.terminal) for saved in settings.load().lines)
    assert kept == [(f"desk{number}", f"t{number}") for number in range(6)]
    at_once(choices.forget, PORTS)
    assert settings.load().lines == ()
    settings.save(settings.Settings(dict(kept)))
    at_once(choices.delete, list(terminals_folder().iterdir()))
    assert settings.load().consoles == {}


def test_a_change_to_a_line_while_its_port_is_checked_is_kept(monkeypatch):
    def change(line):
        choices.use(find("vt100"), Line(line.port, 1200))

    choices.use(find("vt100"), Line(PORTS[0]))
    monkeypatch.setattr("robots.crt.links.serial_line.check_port", change)
    assert main(["use", "vt100", "--port", PORTS[0], "--framing", "7E1"]) == 0
    assert settings.load().line == Line(PORTS[0], 1200, "7E1")


def test_of_two_descriptions_of_one_name_one_becomes_the_backup(at_once):
    at_once(lambda title: user_library.save(replace(MINE, title=title)), ["First", "Second"])
    kept = "".join(path.read_text() for path in terminals_folder().iterdir())
    assert "First" in kept and "Second" in kept


@pytest.mark.parametrize("finish", [Document.save, Document.close])
def test_two_editors_of_one_board_both_keep_their_work(at_once, tmp_path, finish):
    documents = [Document(tmp_path / "b.txt", catalog.find("micro").editor()) for _ in range(2)]
    for document, keys in zip(documents, ["w6", "w5"], strict=True):
        for key in keys:
            document.change(document.editor.press(document.draft, key))
    at_once(finish, documents)
    assert sorted(path.read_text()[:2] for path in tmp_path.glob("b.txt*")) == ["W5", "W6"]


def test_a_boards_backup_is_an_exact_copy(tmp_path):
    editor = catalog.find("micro").editor()
    old = f"Büro\n{editor.write(editor.blank())}".replace("\n", "\r\n").encode("cp1252")
    (tmp_path / "b.txt").write_bytes(old)
    Document(tmp_path / "b.txt", editor).save()
    assert (tmp_path / "b.txt.old").read_bytes() == old


def test_a_lock_that_stays_held_is_named(monkeypatch):
    monkeypatch.setattr(files, "_LOCK_SECONDS", 0)
    with edit_lock(), ThreadPoolExecutor() as pool:
        error = pool.submit(choices.use, MINE, None).exception()
    assert "another process holds settings.lock; nothing was changed" in str(error)


def test_a_home_that_cannot_be_written_stops_no_export(tmp_path):
    folder = settings_file().parent
    folder.parent.mkdir(parents=True, exist_ok=True)
    folder.write_text("in the way")
    assert main(["export", "vt100", "-o", str(tmp_path / "out.ti")]) == 0


def test_a_line_that_was_forgotten_meanwhile_is_not_named():
    with pytest.raises(CrtError, match="no longer saved"):
        choices.name_line(PORTS[0], "den")


def test_a_failure_to_save_the_settings_says_what_was_done_before(monkeypatch):
    def fail(_):
        raise CrtError("the disk is full; nothing was changed")

    choices.use(MINE, None)
    monkeypatch.setattr(settings, "save", fail)
    with pytest.raises(CrtError, match="nothing else was changed\nDeleted"):
        choices.delete(user_library.stored_file("mine"))
    with pytest.raises(CrtError, match="nothing else was changed\nSaved"):
        choices.use(MINE, None)


def test_no_export_replaces_a_lock():
    assert stored_at(edit_lock_file()) and stored_at(server_pid_file())


@pytest.mark.in_process
def test_a_second_server_touches_nothing(home):
    def files():
        return {path: path.stat().st_mtime_ns for path in home.glob("data/**/*")}

    with server_lock():
        before = files()
        result = run("cpm-robots", "serve", "--telnet", 0)
    assert result.returncode == 1 and f"process {os.getpid()};" in result.stderr
    assert files() == before


@pytest.mark.slow
def test_a_server_holds_the_lock_until_it_is_killed():
    with started("cpm-robots", "serve", "--telnet", 0) as first:
        port = re.search(r"port (\d+)", first.stdout.readline())[1]
        second = run("cpm-robots", "serve", "--telnet", port)
        assert (second.returncode, second.stdout) == (1, "")
        assert f"process {first.pid};" in second.stderr
    with server_lock():
        assert server_pid_file().read_text() == f"{os.getpid()}\n"
