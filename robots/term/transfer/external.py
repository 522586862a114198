"""Transfers by another program, which works in a private folder while we relay its bytes."""

import contextlib
import os
import re
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from ...crt import CrtError
from ...crt.links.host import system
from ...crt.textfile import cause
from ..session import TerminalSession
from .programs import TransferProgram
from .progress import (
    MAX_FILE_BYTES,
    TransferAbortedError,
    TransferProgress,
    diverted,
    trailing_text,
)

_POLL_SECONDS = 0.005
_CLOSING_SECONDS = 3.0  # for the program to finish, once the peer has confirmed the file or gone
_MOST_DISCARDING_SECONDS = 30.0
_REFUSED = "The other end refused"
_MOST_UNREAD = 2 * MAX_FILE_BYTES
_MOST_IN_FLIGHT = 8192  # bytes: one long packet, behind what a port's driver holds


class _FileRefusedError(Exception):
    """The protocol came to its proper end, but the file was not taken."""


class BatchFile(NamedTuple):
    """A received file: the sender's name for it, where it is for now, and whether it is whole."""

    name: str
    path: Path
    confirmed: bool


class Batch(NamedTuple):
    """The files that came, and why the transfer failed, if it did."""

    files: list[BatchFile]
    failure: str


class _PrivateFolder:
    """Where the program works. It deletes an unfinished file, so each gets a second link."""

    def __init__(self, root: Path) -> None:
        self.path = root / "work"
        self.path.mkdir()
        self._links: dict[Path, Path] = {}  # by file, in the order of arrival

    def link_new_files(self) -> None:
        with contextlib.suppress(FileNotFoundError):  # The program has just deleted one.
            for path in self.path.rglob("*"):
                if path not in self._links and path.is_file():
                    link = self.path.with_name(str(len(self._links)))
                    os.link(path, link)
                    self._links[path] = link

    def is_over_limit(self) -> bool:
        newest = next(reversed(self._links.values()), None)
        return newest is not None and newest.stat().st_size > MAX_FILE_BYTES

    def files(self, *, failed: bool) -> list[BatchFile]:
        self.link_new_files()
        files = []
        for number, (path, link) in enumerate(self._links.items(), 1):
            link.chmod(0o600)  # The sender chose its mode.
            interrupted = failed and number == len(self._links)
            files.append(BatchFile(path.name, link, path.exists() and not interrupted))
        return files


class _Relay:
    """Passes bytes between the peer and a transfer program, and keeps the session running."""

    def __init__(
        self, session: TerminalSession, program: TransferProgram, folder: _PrivateFolder
    ) -> None:
        self._session = session
        self._program = program
        self._folder = folder
        self._progress = TransferProgress(session)
        self._unread = bytearray()

    def run(self, *arguments: str) -> str:
        """Run the program to its end. Returns why the transfer failed, or nothing."""
        session, program = self._session, self._program
        if program.sending and session.last_received in program.invitations:
            self._unread += session.last_received
        failure = ""
        with diverted(session, self._take):
            session.peer.write(program.greeting(session.last_received))
            try:
                self._relay([*program.words, *arguments])
            except _FileRefusedError:  # The peer has ended, and its prompt would get our codes.
                failure = _REFUSED
            except TransferAbortedError as error:
                failure = str(error)
                self._stop_peer()
        # The program may have read past the protocol's end, into the peer's next prompt.
        text = re.sub(rb"(?s)\A.*(%b)" % program.last_packet, b"", program.incoming.tail)
        if failure or text == program.incoming.tail:
            text = trailing_text(text)
        session.feed(text)
        return failure

    def _take(self, data: bytes) -> None:
        peer = self._session.peer
        if len(self._unread) < _MOST_UNREAD:
            self._unread += data
        self._program.incoming.add(data)
        if peer.line and peer.line.flow == "xonxoff" and self._program.quotes_xon_xoff:
            if codes := re.findall(b"[\x11\x13]", data):
                peer.stopped = codes[-1] == b"\x13"

    def _relay(self, words: list[str]) -> None:
        # On Windows mypy sees an empty module, and this line is never reached.
        from ...crt.links.filter_process import (  # type: ignore[attr-defined, unused-ignore]
            FilterProcess,
        )

        peer, program = self._session.peer, self._program
        process = FilterProcess(words, self._folder.path, on_pty=program.needs_terminal)
        closes_at: float | None = None
        with contextlib.closing(process):
            while closes_at is None or system.clock() < closes_at:
                status = process.status()
                program.messages.add(process.read_errors())
                if not peer.unsent or peer.ended:
                    if output := process.read():
                        self._send(output)
                    elif status is not None:
                        break
                self._watch_folder()
                del self._unread[: process.write(bytes(self._unread[:65536]))]
                if closes_at is None and (peer.ended or program.succeeded(status)):
                    closes_at = system.clock() + _CLOSING_SECONDS
                try:
                    self._wait()
                except TransferAbortedError:
                    if program.sending:
                        self._finish_packet(process.read)
                    raise
        if not program.succeeded(status):
            if peer.ended:
                raise TransferAbortedError("The other end has gone")
            raise TransferAbortedError("The transfer failed") if status else _FileRefusedError

    def _send(self, output: bytes) -> None:
        if not self._program.has_finished():
            self._program.outgoing.add(output)
            self._session.peer.write(output)

    def _watch_folder(self) -> None:
        self._folder.link_new_files()
        if self._folder.is_over_limit():
            raise TransferAbortedError(f"A file is over the limit of {MAX_FILE_BYTES >> 20} MB")

    def _wait(self) -> None:
        program = self._program
        if self._session.peer.ended:  # The program may yet find the end in what has come.
            time.sleep(_POLL_SECONDS)
            return
        waiting = f"Waiting for the {'receiver' if program.sending else 'sender'}."
        self._progress.report(program.progress() if program.incoming.count else waiting)
        self._progress.run_once(system.clock() + _POLL_SECONDS)

    def _finish_packet(self, read_output: Callable[[], bytes]) -> None:
        """Send the rest of our last packet, and wait for its answer. A second Esc ends the wait."""
        line, program = self._session.peer.line, self._program
        line_seconds = _MOST_IN_FLIGHT * line.byte_seconds if line else 0.0
        limit = system.clock() + _CLOSING_SECONDS + line_seconds
        self._progress.report("Stopping the other end.")
        with contextlib.suppress(TransferAbortedError):
            while program.awaits_answer() and system.clock() < limit:
                if program.is_inside_packet():
                    self._send(read_output())
                self._progress.run_once(system.clock() + _POLL_SECONDS)
            self._wait_for_quiet(limit)  # lrzsz discards its input just after it answers.

    def _wait_for_quiet(self, limit: float) -> None:
        incoming, quiet = self._program.incoming, self._program.quiet_seconds
        began = system.clock()
        while system.clock() < (until := min(limit, max(began, incoming.last_at) + quiet)):
            self._progress.run_once(until)

    def _stop_peer(self) -> None:
        """Tell the peer to give up, and keep from the screen the data that is still on its way."""
        peer = self._session.peer
        peer.unsent.clear()
        peer.stopped = False
        self._progress.report("Stopping the other end.")
        limit = system.clock() + _MOST_DISCARDING_SECONDS
        with contextlib.suppress(TransferAbortedError):
            for _ in range(self._program.cancel_tries):
                peer.write(self._program.cancellation())
                count = self._program.incoming.count
                self._wait_for_quiet(limit)
                if self._program.incoming.count == count:
                    return


@contextlib.contextmanager
def _private_folder(program: TransferProgram) -> Iterator[_PrivateFolder]:
    try:
        with tempfile.TemporaryDirectory(prefix="cpm-robots-term-") as root:
            yield _PrivateFolder(Path(root))
    except OSError as error:
        raise CrtError(f"cannot transfer with {program.words[0]}: {cause(error)}") from None


def send(session: TerminalSession, program: TransferProgram, path: Path, data: bytes) -> str:
    """Send a file's data, and return a line that says how it went."""
    with _private_folder(program) as folder:
        copy = folder.path / program.file_name(path.name)
        copy.write_bytes(data)
        os.utime(copy, (path.stat().st_mtime,) * 2)
        failure = _Relay(session, program, folder).run(f"./{copy.name}")  # never an option
    if not failure:
        return f"Sent {path}, {len(data)} bytes."
    if failure != _REFUSED and re.search(program.end_of_file, program.outgoing.tail):
        return f"{failure}, but all of {path} was on its way and may have arrived."
    return f"{failure}. {path} was not sent."


@contextlib.contextmanager
def receive(session: TerminalSession, program: TransferProgram) -> Iterator[Batch]:
    """Receive files. They are deleted when the block ends."""
    with _private_folder(program) as folder:
        failure = _Relay(session, program, folder).run()
        yield Batch(folder.files(failed=bool(failure)), failure)
