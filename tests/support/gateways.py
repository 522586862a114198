"""The manual's recipes for SSH and browsers, run by the real sshd and ttyd on loopback."""

import contextlib
import json
import os
import re
import shlex
import socket
import subprocess
from pathlib import Path

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.support.screens import BIN, end_process, eventually, missing, need

_MANUAL = (Path(__file__).parents[2] / "docs/serve.md").read_text()
SSHD_RECIPE = re.search(r"```sshd_config\n([^`]*)", _MANUAL)[1]
TTYD_RECIPE = re.search(r"```sh\n(ttyd [^`]*)", _MANUAL)[1]
# A host that allows everything, so that whatever is refused is refused by the recipe.
_OPEN_SSHD = """\
ListenAddress 127.0.0.1:{port}
HostKey {folder}/host_key
PidFile none
UsePAM no
StrictModes no
PasswordAuthentication no
KbdInteractiveAuthentication no
AuthorizedKeysFile {folder}/key.pub
AcceptEnv *
X11Forwarding yes
PermitTunnel yes
Subsystem sftp internal-sftp
"""


def _for_this_test(recipe, socket_file):
    return recipe.replace("/usr/local/bin", str(BIN)).replace(
        "/run/cpm-robots/socket", str(socket_file)
    )


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextlib.contextmanager
def _running(words, log, ready, **options):
    """Run a server, and give the match of `ready` in its log."""
    with log.open("w") as output:
        process = subprocess.Popen(
            words, stdin=subprocess.DEVNULL, stdout=output, stderr=output, **options
        )
    try:
        yield eventually(lambda: re.search(ready, log.read_text()), log.read_text)
    finally:
        end_process(process)


class Sshd(contextlib.ExitStack):
    """An sshd with keys of its own, and an account `play` that only it can see."""

    def __init__(self, socket_file, recipe=SSHD_RECIPE):
        super().__init__()
        self.folder = folder = socket_file.parent
        self.port, self.config = free_port(), folder / "sshd_config"
        for name in ("host_key", "key"):
            keygen = [need("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", folder / name]
            subprocess.run(keygen, check=True)
        (folder / "known_hosts").write_text("* " + (folder / "host_key.pub").read_text())
        recipe = recipe.replace("/etc/ssh/play_keys", f"{folder}/key.pub")
        opening = _OPEN_SSHD.format(port=self.port, folder=folder)
        self.config.write_text(opening + _for_this_test(recipe, socket_file))
        if os.getuid() == 0:  # Then sshd needs this empty folder, which its service would make.
            Path("/run/sshd").mkdir(mode=0o755, exist_ok=True)
        words = [need("sshd"), "-D", "-e", "-f", self.config]
        env = {**os.environ, **self._make_account()}
        self.enter_context(_running(words, folder / "sshd.log", "Server listening", env=env))

    def _make_account(self):
        """The environment in which nss_wrapper gives the present user the recipe's name and shell.

        It also hides the group `tty`, to which only root's sshd could give a pty.
        """
        library = next(Path("/usr/lib").glob("*/libnss_wrapper.so"), None)
        if library is None:
            missing("libnss-wrapper")
        self.home, passwd, group = (self.folder / name for name in ("home", "passwd", "group"))
        (self.home / ".ssh").mkdir(parents=True)
        passwd.write_text(
            f"play:*:{os.getuid()}:{os.getgid()}::{self.home}:/bin/sh\n"
            "sshd:*:65534:65534::/run/sshd:/usr/sbin/nologin\n"
        )
        group.write_text(f"play:*:{os.getgid()}:\n")
        return {"LD_PRELOAD": library, "NSS_WRAPPER_PASSWD": passwd, "NSS_WRAPPER_GROUP": group}

    def client(self, program, *words):
        """The command that runs ssh, scp or sftp against this server, whose name is "table"."""
        options = {
            "HostName": "127.0.0.1",
            "Port": self.port,
            "User": "play",
            "IdentityFile": self.folder / "key",
            "IdentitiesOnly": "yes",
            "IdentityAgent": "none",
            "UserKnownHostsFile": self.folder / "known_hosts",
            "BatchMode": "yes",
        }
        config = self.folder / "ssh_config"
        config.write_text("".join(f"{name} {value}\n" for name, value in options.items()))
        return [need(program), "-F", str(config), *map(str, words)]


class Ttyd(contextlib.ExitStack):
    """A ttyd that was started from an SSH login, as a remote host's would be."""

    def __init__(self, socket_file):
        super().__init__()
        recipe = _for_this_test(TTYD_RECIPE, socket_file).replace("\\\n", "")
        changes = {"ttyd": need("ttyd"), "7681": "0"}
        words = [changes.get(word, word) for word in shlex.split(recipe)]
        login = {"SSH_CONNECTION": "192.0.2.9 5 192.0.2.1 22", "SSH_TTY": "/dev/null"}
        env = {**os.environ, "TERM": "dumb", **login}
        log = socket_file.with_name("ttyd.log")
        ready = _running(words, log, r"Listening on port: (\d+)\n", env=env)
        self.place = f"127.0.0.1:{self.enter_context(ready)[1]}"


class TtydPage:
    """A mixin that connects a PyteScreen to ttyd, with the messages of ttyd 1.7.7's own page."""

    closed = False

    def open(self, ttyd, query="", origin=None):
        self._page = self.cleanup.enter_context(
            connect(
                f"ws://{ttyd.place}/ws{query}",
                subprotocols=["tty"],
                origin=origin or f"http://{ttyd.place}",
                proxy=None,
                max_queue=None,
            )
        )
        self._page.send(self._size())
        return self

    def _size(self):
        return json.dumps({"columns": self.screen.columns, "rows": self.screen.lines}).encode()

    def pump(self):
        try:
            while True:
                message = self._page.recv(0)
                if message.startswith(b"0"):
                    self.feed(message[1:])
        except TimeoutError:
            pass
        except ConnectionClosed:
            self.closed = True

    def type(self, keys):
        self._page.send(b"0" + keys.encode())
        return self

    def set_size(self, rows, columns):
        if hasattr(self, "_page"):
            self._page.send(b"1" + self._size())
