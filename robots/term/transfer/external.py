"""Transfers by another program, which works in a private folder while we relay its bytes."""

import contextlib
import os
import re
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from ...crt import CrtError
from ...crt.links.host import system
from ...crt.textfile import cause
from ..file_names import listed
from ..session import TerminalSession
from .programs import TransferProgram
from .progress import MAX_FILE_BYTES, PEER_GONE, Transfer, TransferAbortedError, trailing_text
from .protocol import ERASE_LINE, NoReceiverError, is_text
from .xmodem import earlier_invitation

_POLL_SECONDS = 0.005
_CLOSING_SECONDS = 3.0  # for the program to finish, once the peer has confirmed the file or gone
_MOST_DISCARDING_SECONDS = 30.0
_ASKING_AGAIN_SECONDS = 15.0  # by when a receiver that gets nothing has asked again
_REFUSED = "The other end refused"
_MOST_UNREAD = 2 * MAX_FILE_BYTES
_MOST_IN_FLIGHT = 8192  # bytes: one long packet, behind what a port's driver holds


class BatchFile(NamedTuple):
    """A received file: the sender's name for it, where it is for now, and whether it is whole."""

    name: str
    path: Path
    confirmed: bool


class _PrivateFolder:
    """Where the program works. It deletes an unfinished file, so each gets a second link."""

    def __init__(self, root: Path) -> None:
        self.path = root / "work"
        self.path.mkdir()
        self._finished: list[BatchFile] = []
        self._newest: tuple[Path, Path] | None = None  # the program's path, and our link

    def link_new_files(self) -> None:
        with contextlib.suppress(FileNotFoundError):  # The program has just deleted one.
            for path in sorted(self.path.rglob("*"), key=os.path.getctime):
                if path.is_file() and path.stat().st_nlink == 1:
                    link = self.path.with_name(str(len(self._finished) + bool(self._newest)))
                    os.link(path, link)
                    self._finish_newest(interrupted=False)
                    self._newest = path, link

    def _finish_newest(self, *, interrupted: bool) -> None:
        if self._newest:
            path, link = self._newest
            link.chmod(0o600)  # The sender chose its mode.
            if kept := link.stat().st_nlink > 1:
                path.unlink()  # or each search would take longer than the last
            self._finished.append(BatchFile(path.name, link, kept and not interrupted))
            self._newest = None

    def watch(self) -> None:
        """Link any new files. Raises TransferAbortedError if no more can be taken."""
        try:
            self.link_new_files()
        except OSError as error:  # The files so far can still be saved.
            raise TransferAbortedError(f"The temporary folder failed: {cause(error)}") from None
        if self._newest and self._newest[1].stat().st_size > MAX_FILE_BYTES:
            raise TransferAbortedError(f"A file is over the limit of {MAX_FILE_BYTES >> 20} MB")

    def files(self, *, failed: bool) -> list[BatchFile]:
        if not failed:
            self.link_new_files()
        self._finish_newest(interrupted=failed)
        return self._finished


class _Relay(Transfer):
    """Passes bytes between the peer and a transfer program, and keeps the session running."""

    def __init__(
        self, session: TerminalSession, program: TransferProgram, folder: _PrivateFolder
    ) -> None:
        super().__init__(session)
        self._program = program
        self._folder = folder
        self._checked = 0  # how many of the unread bytes the program may be given
        self._text_since: float | None = None

    def run(self, *arguments: str) -> str:
        """Run the program to its end. Returns why the transfer failed, or nothing."""
        session, program = self._session, self._program
        invitation = earlier_invitation(session)
        if program.sending and invitation[-1:] in program.invitations and not is_text(invitation):
            self._unread += invitation[-1:]
        with self.diverted(quotes_xon_xoff=program.quotes_xon_xoff):
            session.peer.write(program.greeting(session.last_received))
            try:
                # After a refusal the peer has ended, and its prompt would get our codes.
                failure = "" if self._relay([*program.words, *arguments]) else _REFUSED
            except TransferAbortedError as error:
                failure = str(error)
                self._stop_peer()
                if isinstance(error, NoReceiverError):
                    session.peer.write(ERASE_LINE)
        # The program may have read past the protocol's end, into the peer's next prompt.
        text = re.sub(rb"(?s)\A.*(%b)" % program.last_packet, b"", program.incoming.tail)
        if failure or text == program.incoming.tail:
            text = trailing_text(text)
        session.on_output(text)  # It may hold the next invitation.
        return failure

    def _take(self, data: bytes) -> None:
        if len(self._unread) < _MOST_UNREAD:
            self._unread += self._program.filter_input(data)
        self._program.record(data, outgoing=False)
        if self._peer.line and self._peer.line.flow == "xonxoff" and self._program.quotes_xon_xoff:
            self._peer.obey_flow_codes(data)

    def _relay(self, words: list[str]) -> bool:
        """Returns False if the protocol came to its proper end, but a last file was not taken."""
        # On Windows mypy sees an empty module, and this line is never reached.
        from ...crt.links.filter_process import (  # type: ignore[attr-defined, unused-ignore]
            FilterProcess,
        )

        peer, program = self._peer, self._program
        process = FilterProcess(words, self._folder.path, on_pty=program.needs_terminal)
        closes_at: float | None = None
        with contextlib.closing(process):
            while closes_at is None or system.clock() < closes_at:
                status = process.status()
                program.messages += process.read_errors()
                held = status is None and self._waits_for_receiver()
                if not (held or peer.unsent) or peer.ended:
                    if output := process.read():
                        self._send(output)
                    elif status is not None:
                        break
                if not program.sending:
                    self._folder.watch()
                program.check_input(bytes(self._unread[self._checked :]))
                del self._unread[: process.write(bytes(self._unread[:65536]))]
                self._checked = len(self._unread)
                if closes_at is None and (peer.ended or program.succeeded(status)):
                    closes_at = system.clock() + _CLOSING_SECONDS
                try:
                    self._wait()
                except TransferAbortedError:
                    if program.sending:
                        self._finish_packet(process.read)
                    raise
        succeeded = program.succeeded(status)
        if not succeeded and (peer.ended or status):
            raise TransferAbortedError(PEER_GONE if peer.ended else "The transfer failed")
        return succeeded

    def _waits_for_receiver(self) -> bool:
        """Whether to send nothing until the receiver is heard again. A shell would run it."""
        if self._program.succeeded(None) or not self._program.hears_text():
            self._text_since = None
        elif self._text_since is None:
            self._text_since = system.clock()
        elif system.clock() > self._text_since + _ASKING_AGAIN_SECONDS:
            raise NoReceiverError
        return self._text_since is not None

    def _send(self, output: bytes) -> None:
        if not self._program.has_finished():
            self._program.record(output, outgoing=True)
            self._peer.write(output)

    def _wait(self) -> None:
        program = self._program
        if self._peer.ended:  # The program may yet find the end in what has come.
            time.sleep(_POLL_SECONDS)
            return
        waiting = f"Waiting for the {'receiver' if program.sending else 'sender'}."
        begun = len(program.confirmed()) if program.file_count > 1 else 0
        which = f"File {begun} of {program.file_count}: " if begun else ""
        self.report(which + program.progress() if program.incoming.count else waiting)
        self.run_once(system.clock() + _POLL_SECONDS)

    def _finish_packet(self, read_output: Callable[[], bytes]) -> None:
        """Send the rest of our last packet, and wait for its answer. A second Esc ends the wait."""
        program = self._program
        limit = system.clock() + _CLOSING_SECONDS + _MOST_IN_FLIGHT * self._peer.byte_seconds
        self.report("Stopping the other end.")
        with contextlib.suppress(TransferAbortedError):
            while program.awaits_answer() and system.clock() < limit:
                if program.is_inside_packet():
                    self._send(read_output())
                self.run_once(system.clock() + _POLL_SECONDS)
            # lrzsz discards its input just after it answers.
            self.wait_for_quiet(program.quiet_seconds, limit)

    def _stop_peer(self) -> None:
        """Tell the peer to give up, and keep from the screen the data that is still on its way."""
        self._peer.unsent.clear()
        self._peer.stopped = False
        self.report("Stopping the other end.")
        limit = system.clock() + _MOST_DISCARDING_SECONDS
        with contextlib.suppress(TransferAbortedError):
            for _ in range(self._program.cancel_tries):
                self._peer.write(self._program.cancellation())
                count = self._program.incoming.count
                self.wait_for_quiet(self._program.quiet_seconds, limit)
                if self._program.incoming.count == count:
                    return


@contextlib.contextmanager
def _private_folder(program: TransferProgram) -> Iterator[_PrivateFolder]:
    try:
        with tempfile.TemporaryDirectory(prefix="cpm-robots-term-") as root:
            yield _PrivateFolder(Path(root))
    except OSError as error:
        raise CrtError(f"cannot transfer with {program.words[0]}: {cause(error)}") from None


def send(session: TerminalSession, program: TransferProgram, files: dict[Path, bytes]) -> str:
    """Send the files' data, and return a line that says how it went."""
    program.file_count = len(files)
    copies: dict[str, str] = {}
    with _private_folder(program) as folder:
        for number, (path, data) in enumerate(files.items()):
            if (name := program.file_name(path.name)) in copies:
                raise CrtError(f"two files would arrive as {name}; send them separately")
            # The numbered folder keeps the files in order, and a name from being an option.
            copies[name] = f"{number:06}/{name}"
            copy = folder.path / copies[name]
            copy.parent.mkdir()
            copy.write_bytes(data)
            os.utime(copy, (path.stat().st_mtime,) * 2)
        failure = _Relay(session, program, folder).run(*copies.values())
    return _result(program, files, failure or _REFUSED)


def _result(program: TransferProgram, files: dict[Path, bytes], failure: str) -> str:
    begun = dict(zip(files, program.confirmed(), strict=False))
    sent = [str(path) for path in files if begun.get(path)]
    unsent = [str(path) for path in files if not begun.get(path)]
    if not unsent:
        what = sent[0] if len(sent) == 1 else f"{len(sent)} files"
        return f"Sent {what}, {sum(map(len, files.values()))} bytes."
    last = str(list(begun)[-1]) if begun else ""
    if failure != _REFUSED and last in unsent and program.sent_end_of_file():
        unsent.remove(last)
        failure += f", but all of {last} was on its way and may have arrived"
    notes = [f"{failure}."]
    if sent:
        notes.append(f"Sent {listed(sent)}.")
    if unsent:
        notes.append(f"{listed(unsent)} {'was' if len(unsent) == 1 else 'were'} not sent.")
    return " ".join(notes)


@contextlib.contextmanager
def receive(
    session: TerminalSession, program: TransferProgram, rescue: Callable[[BatchFile], None]
) -> Iterator[tuple[deque[BatchFile], str]]:
    """Yield the files that came, and why the transfer failed. `rescue` gets any not removed."""
    with _private_folder(program) as folder:
        files: deque[BatchFile] = deque()
        failure = "Interrupted"
        try:
            try:
                failure = _Relay(session, program, folder).run()
            finally:
                for name, path, kept in folder.files(failed=bool(failure)):
                    whole = kept and program.wrote_all(name, path.stat().st_size)
                    files.append(BatchFile(name, path, whole))
            if not (failure or all(file.confirmed for file in files)):
                failure = "A file was cut short; the temporary folder may be full"
            yield files, failure
        finally:
            for file in files:
                rescue(file)
