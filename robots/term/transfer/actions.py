"""The menu's actions for files: choosing a protocol, sending, and receiving and saving."""

import contextlib
import os
import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ...crt import CrtError
from ...crt.links.host import system
from ...crt.stored.files import store
from ...crt.textfile import read_bytes
from ..file_names import expand, listed
from ..prompts import PromptCancelledError, Prompts, file_exists
from ..session import PeerEndedError, TerminalSession
from . import PROTOCOLS, external, xmodem
from .offer import ZmodemOffer
from .programs import TransferProgram, find_program
from .progress import MAX_FILE_BYTES, TransferAbortedError

# How long a typed command gets to start. Bytes sent sooner could be read by the shell instead.
_STARTING_SECONDS = 0.2


@dataclass
class FileTransfers:
    """Asks what to transfer, and runs the chosen protocol. Each action returns a notice."""

    _session: TerminalSession
    _prompts: Prompts
    protocol: str  # a key of PROTOCOLS
    _folder: str = "."

    def __post_init__(self) -> None:
        self.offer = ZmodemOffer(self._session, self._prompts.escape)
        self._answers_offer = False  # whether the transfer was begun while the offer stood

    def choose_protocol(self) -> str:
        choices = "  ".join(f"{name[0]} {name}" for name in PROTOCOLS.values())
        letter = self._session.ask_key([choices, f"Now {PROTOCOLS[self.protocol]}. Which? "])
        chosen = next((key for key in PROTOCOLS if key[0] == letter), self.protocol)
        find_program(chosen, self._session.peer.line, sending=True)  # to report a missing one now
        self.protocol = chosen
        return f"Files go by {PROTOCOLS[chosen]}."

    def send(self) -> str:
        # A missing program is reported before any question.
        program = self._find_program(sending=True)
        pattern = self._prompts.ask_path(f"Send the file{', or several by *' if program else ''}")
        paths = expand(pattern, capitals=not self._session.display.description.lower_case)
        if not paths and re.search(r"[*?[]", str(pattern)):
            raise CrtError(f"no file matches {pattern}")
        folders = [str(path) for path in paths if os.path.isdir(path)]
        # If there is no file, reading says what is wrong.
        paths = [path for path in paths if str(path) not in folders] or paths[:1] or [pattern]
        if len(paths) > 1 and not program:
            raise CrtError(f"XMODEM takes one file, and {len(paths)} match; name one")
        files = {path: read_bytes(path, MAX_FILE_BYTES, allow_pipe=False) for path in paths}
        self._prepare_peer(sending=True)
        if program:
            result = external.send(self._session, program, files)
        else:
            result = xmodem.send(self._session, *files.popitem())
        return f"{result} Folders were left out: {listed(folders)}." if folders else result

    def _find_program(self, *, sending: bool) -> TransferProgram | None:
        self._answers_offer = self.offer.stands(sending=sending)
        protocol = "zmodem" if self._answers_offer else self.protocol
        return find_program(protocol, self._session.peer.line, sending=sending)

    def _prepare_peer(self, *, sending: bool) -> None:
        if not self._answers_offer:
            self._offer_return()
        elif not self.offer.stands(sending=sending):  # Its prompt would get our codes.
            raise CrtError("the other end has stopped waiting; start it again")
        self.offer.withdraw()

    def _offer_return(self) -> None:
        """Offer to enter a typed command now.

        A program that times out by counting loops, as XMODEM.COM does, gives up on a fast emulator
        before the user could name a file.
        """
        session, question = self._session, "Send Return first, to run what you typed?"
        if session.has_unentered_text and self._prompts.confirm(question):
            session.send_keys(session.emulator.keyboard.encode_text("\r"))
            until = system.clock() + _STARTING_SECONDS
            while system.clock() < until:
                session.run_once(until)

    def receive(self) -> str:
        program = self._find_program(sending=False)
        return self._receive_batch(program) if program else self._receive_one()

    def _receive_one(self) -> str:
        path = self._prompts.ask_path("Receive as")
        replacing = file_exists(path)
        if replacing and not self._prompts.may_replace(path):
            return f"{path} is as it was."
        self._prepare_peer(sending=False)
        try:
            data, confirmed = xmodem.receive(self._session)
        except TransferAbortedError as error:
            return f"{error}. Nothing was written."
        if not data and os.path.lexists(path):  # Two stray EOTs look like an empty file.
            return f"No data came. {path} is as it was."
        if confirmed:
            return f"Received {self._save(path, data, replacing=replacing)}, {len(data)} bytes."
        path = self._save(_unused_name(path, ".partial"), data)
        return f"The end was not confirmed. Kept {len(data)} bytes in {path}."

    def _receive_batch(self, program: TransferProgram) -> str:
        folder = self._prompts.ask_path("Receive into the folder", self._folder)
        if not (os.path.isdir(folder) and os.access(folder, os.W_OK | os.X_OK)):
            raise CrtError(f"cannot write in {folder}; name another folder")
        self._folder = str(folder)
        self._prepare_peer(sending=False)
        received: list[str] = []
        notes: list[str] = []
        with external.receive(self._session, program, partial(_rescue, folder)) as (files, failure):
            while files:
                file = files.popleft()
                path, data = folder / _safe_name(file.name), file.path.read_bytes()
                try:
                    if file.confirmed:
                        received.append(f"{self._save(path, data)}, {len(data)} bytes")
                    elif data:
                        path = self._save(_unused_name(path, ".partial"), data)
                        notes.append(f"Kept {len(data)} bytes in {path}.")
                except PromptCancelledError:
                    notes.append(f"Discarded the new {path.name}.")
        if received:
            place = folder.resolve() if folder.name in ("", "..") else folder
            what = received[0] if len(received) == 1 else f"{len(received)} files in {place}"
            notes.insert(0, f"Received {what}.")
        notice = " ".join(notes) or "Nothing was written."
        return f"{failure}. {notice}" if failure else notice

    def _save(self, path: Path, data: bytes, *, replacing: bool = False) -> Path:
        """Write the data, and return where. It is kept until then, or until the user cancels."""
        try:
            while reason := self._try_to_write(path, data, replacing=replacing):
                other, replacing = self._prompts.ask_path(f"{reason}. Save it as"), False
                path = path.parent / other if other.parent == Path() else other
        except PromptCancelledError:
            raise
        except PeerEndedError:
            return _save_unasked(path, data)
        except BaseException:  # The user's terminal has hung up, or a signal is ending us.
            _save_unasked(path, data)
            raise
        return path

    def _try_to_write(self, path: Path, data: bytes, *, replacing: bool) -> str:
        """Returns why the data was not written, or nothing if it was."""
        try:
            if not replacing and os.path.islink(path):  # It may lead out of the folder.
                return f"{path} is a symbolic link"
            if not replacing and file_exists(path) and not self._prompts.may_replace(path):
                return f"{path} is as it was"
            store(path, data)
        except CrtError as error:
            return str(error)
        return ""


def _save_unasked(path: Path, data: bytes) -> Path:
    """Write the data where it replaces nothing, and return where."""
    path = _unused_name(path, ".new") if os.path.lexists(path) else path
    store(path, data)
    return path


def _rescue(folder: Path, file: external.BatchFile) -> None:
    path = folder / _safe_name(file.name)
    with contextlib.suppress(CrtError):  # The next file may yet fit.
        path = path if file.confirmed else _unused_name(path, ".partial")
        _save_unasked(path, file.path.read_bytes())


def _safe_name(name: str) -> str:
    """The sender's name for a file, made so that it is not hidden and cannot pass for an option."""
    return re.sub(r"\A[.-]", "_", "".join(char if char.isprintable() else "_" for char in name))


def _unused_name(path: Path, suffix: str) -> Path:
    name, number = f"{path}{suffix}", 1
    while os.path.lexists(name):
        number += 1
        name = f"{path}.{number}{suffix}"
    return Path(name)
