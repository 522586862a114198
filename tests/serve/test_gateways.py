"""Callers who come through the real sshd and ttyd, set up by the manual's recipes."""

import contextlib
import select
import socket
import subprocess

import pytest
from websockets.exceptions import InvalidHandshake

from tests.support.gateways import SSHD_RECIPE, Sshd, Ttyd, TtydPage, free_port
from tests.support.screens import PATIENCE, PyteScreen, end_process, eventually, need, run
from tests.support.server import INVITATION, MENU

pytestmark = pytest.mark.exhaustive


class BrowserScreen(TtydPage, PyteScreen):
    """A screen that ttyd fills."""


@pytest.fixture
def host(screens, socket_file):
    words = "serve", "--log", "--socket", socket_file
    return screens(40, 120).start_console("cpm-robots", *words).wait("listening on")


def play_resize_and_leave(caller):
    caller.wait(INVITATION).type(" ")
    caller.wait(MENU).type("a")
    caller.until(lambda: MENU not in caller.text())
    caller.type("q")
    caller.wait("Round 1").resize(10, 30)
    caller.wait("Too small").resize(30, 100)
    caller.wait("Round 1").type("\x03")
    caller.wait("Goodbye")


def test_an_ssh_caller_gets_the_game_whatever_it_asks_for(host, screens, socket_file):
    made = socket_file.with_name("made")
    # If the client's environment were taken, Python would not start.
    claims = "-o", 'SetEnv=SSH_CONNECTION="192.0.2.7 1 192.0.2.1 2" PYTHONHOME=/nowhere'
    with Sshd(socket_file) as sshd:
        for number, command in enumerate(([], [f"touch {made}"]), 1):
            words = sshd.client("ssh", "-t", *claims, "table", *command)
            caller = screens(30, 100).start_console(*words, term="xterm")
            play_resize_and_leave(caller)
            assert caller.exit_status() == 0
            host.wait(f"127.0.0.1 #{number}: called, as xterm, 30x100")
        refused = run(*sshd.client("ssh", "table", f"touch {made}"))
        assert refused.returncode == 2 and "ssh needs -t" in refused.stderr
    assert not made.exists()


def is_forwarded_to(sshd, listener, target):
    """Whether a connection through `ssh -W` reaches our own listener."""
    listener.settimeout(0.02)
    ssh = subprocess.Popen(sshd.client("ssh", "-W", target, "table"), stdin=subprocess.PIPE)

    def outcome():
        with contextlib.suppress(TimeoutError), listener.accept()[0]:
            return "connected"
        return ssh.poll() is not None and "refused"

    try:
        return eventually(outcome) == "connected"
    finally:
        end_process(ssh)


def granted(sshd):
    """Whether this sshd does each of the things that the recipe must refuse."""
    folder, found = sshd.folder, {}
    for name in (".ssh/rc", ".profile"):
        (sshd.home / name).write_text(f"touch {sshd.home / name}.ran\n")
    for name, program, *words in (
        ("command", "ssh", "table", f"touch {folder}/command"),
        ("shell", "ssh", "table"),
        ("scp", "scp", sshd.config, f"table:{folder}/scp"),
        ("old-scp", "scp", "-O", sshd.config, f"table:{folder}/old-scp"),
        ("sftp", "sftp", "-b", "-", "table"),
    ):
        typed = f"put {sshd.config}" if program == "sftp" else "touch"
        run(*sshd.client(program, *words), stdin=f"{typed} {folder / name}\n")
        found[name] = (folder / name).exists()
    for name in (".ssh/rc", ".profile"):
        found[name] = (sshd.home / f"{name}.ran").exists()
    with socket.create_server(("127.0.0.1", 0)) as tcp:
        found["to a port"] = is_forwarded_to(sshd, tcp, f"127.0.0.1:{tcp.getsockname()[1]}")
    with socket.create_server(str(folder / "to"), family=socket.AF_UNIX) as local:
        ssh = sshd.client("ssh", "-NL", f"{folder}/near:{folder}/to", "table")
        found["to a socket"] = is_relayed(ssh, folder / "near", local)
    for name, place in (("from a port", free_port()), ("from a socket", folder / "from")):
        ssh = sshd.client("ssh", "-v", "-R", f"{place}:{folder}/to", "table", "true")
        found[name] = "remote forward success" in run(*ssh).stderr
    return found


def is_relayed(words, near, far):
    """Whether `ssh -L` carries a connection between two Unix sockets of our own."""
    ssh = subprocess.Popen(words)
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            eventually(lambda: connection.connect_ex(str(near)) == 0)
            if far not in select.select([far, connection], [], [], PATIENCE)[0]:
                assert connection.recv(1) == b""
                return False
            return True
    finally:
        end_process(ssh)


@pytest.mark.parametrize("recipe", [SSHD_RECIPE, ""], ids=["recipe", "control"])
def test_the_recipe_refuses_all_that_sshd_would_otherwise_grant(host, socket_file, recipe):
    with Sshd(socket_file, recipe) as sshd:
        found = granted(sshd)
        # These would need a display, an agent or a tunnel device.
        who = "user=play,host=localhost,addr=127.0.0.1"
        in_force = run(need("sshd"), "-T", "-f", sshd.config, "-C", who, check=True).stdout
    for name in ("x11forwarding", "allowagentforwarding", "permittunnel"):
        found[name] = f"{name} no" not in in_force.splitlines()
    assert found == dict.fromkeys(found, not recipe)


def test_a_browser_plays_and_its_url_gives_the_command_nothing(host, socket_file):
    with Ttyd(socket_file) as ttyd, BrowserScreen(30, 100) as page:
        play_resize_and_leave(page.open(ttyd, "?arg=--from&arg=192.0.2.7"))
        page.until(lambda: page.lines() and page.closed)
        host.wait("socket #1: called, as xterm-256color, 30x100")
        with pytest.raises(InvalidHandshake), BrowserScreen(24, 80) as foreign:
            foreign.open(ttyd, origin="http://another.example")
