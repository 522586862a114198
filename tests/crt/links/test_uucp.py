"""UUCP lock files, in a folder of the test's own."""

import contextlib
import os
import subprocess
import sys
from pathlib import Path

import pytest

from robots.crt import Line, LineError
from robots.crt.links import uucp
from robots.crt.links.serial_line import open_line
from tests.support.screens import need


@pytest.fixture
def locks():
    folder = Path(os.environ["CPM_ROBOTS_LOCK_DIR"])
    folder.mkdir()
    return folder


@pytest.fixture
def port():
    ends = os.openpty()
    yield os.ttyname(ends[1])
    for end in ends:
        os.close(end)


def opened(port):
    return contextlib.closing(open_line(Line(port)))


def lock_of(locks, port):
    return locks / f"LCK..pts_{Path(port).name}"


@pytest.mark.parametrize("text", ["{gone:10}\n", "{own:10}\n", "", "junk", "0", "-1", "9" * 40])
def test_a_stale_lock_is_replaced(locks, port, text):
    gone = subprocess.Popen(["true"])
    gone.wait()
    lock_of(locks, port).write_text(text.format(gone=gone.pid, own=os.getpid()))
    with opened(port):
        assert lock_of(locks, port).read_text() == f"{os.getpid():10}\n"
    assert list(locks.iterdir()) == []


def test_a_fifo_in_a_locks_place_does_not_block(locks, port):
    os.mkfifo(lock_of(locks, port))
    with opened(port):
        assert lock_of(locks, port).is_file()


def test_our_own_second_open_is_refused_and_leaves_the_lock(locks, port):
    with opened(port):
        with pytest.raises(LineError, match="busy; close this program's other use"):
            opened(port)
        assert lock_of(locks, port).exists()


def test_without_a_folder_the_port_opens_but_only_once(port):
    with opened(port), pytest.raises(LineError, match="is busy"):
        opened(port)


def test_in_a_folder_that_is_not_writable_only_a_live_lock_stops_us(locks, port, monkeypatch):
    def refuse(*_):  # Permissions would not stop root.
        raise PermissionError

    real_open, lock = os.open, lock_of(locks, port)
    monkeypatch.setattr(
        os, "open", lambda *args: (refuse if args[1] & os.O_CREAT else real_open)(*args)
    )
    monkeypatch.setattr(Path, "unlink", refuse)
    lock.write_text("stale")
    with opened(port):
        assert list(locks.iterdir()) == [lock]
    lock.write_text(f"{os.getppid()} minicom ann\n")
    with pytest.raises(LineError, match=f"process {os.getppid()}"):
        opened(port)


def test_a_port_is_locked_under_its_links_too(locks, port, tmp_path, monkeypatch):
    monkeypatch.setattr(uucp, "_DEVICES", tmp_path)
    link = tmp_path / "serial/by-id/usb-FTDI"
    link.parent.mkdir(parents=True)
    link.symlink_to(port)
    for name in (port, link):
        with opened(name):
            names = {path.name for path in locks.iterdir()}
        assert names == {f"LCK..{Path(port).name}", "LCK..serial_by-id_usb-FTDI"}


def test_a_lock_goes_at_exit_though_its_port_was_never_closed(locks, port):
    code = f"""
import os, threading
from robots.crt import Line
from robots.crt.links.serial_line import open_line
link = open_line(Line({port!r}))
threading.Thread(target=lambda _: threading.Event().wait(), args=[link], daemon=True).start()
assert os.listdir({str(locks)!r})
"""
    subprocess.run([sys.executable, "-c", code], check=True)
    assert list(locks.iterdir()) == []


@pytest.mark.parametrize("by_link", [False, True])
@pytest.mark.exhaustive_except("False")
def test_minicom_and_we_keep_each_other_out(screens, locks, port, tmp_path, by_link):
    def minicom():
        words = need("minicom"), "-D", port
        return screens().start_console(*words, env={"HOME": str(tmp_path), "LC_ALL": "C"})

    if by_link:
        (tmp_path / "link").symlink_to(port)
        port = tmp_path / "link"
    (tmp_path / ".minirc.dfl").write_text(f"pu lock {locks}\n")
    with opened(port):
        assert minicom().wait("is locked").exit_status() != 0
    holder = minicom().wait("Welcome").process
    with pytest.raises(LineError, match=rf"close minicom \(process {holder.pid}\)"):
        opened(port)
    holder.kill()
    holder.wait()
    with opened(port):
        assert {path.read_text() for path in locks.iterdir()} == {f"{os.getpid():10}\n"}
