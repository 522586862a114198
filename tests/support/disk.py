"""A disk that fills up and is emptied, without root and without limiting pytest's own files."""

import errno
import os
import stat


class SmallDisk:
    """Lets `room` more bytes be written to ordinary files, or any number if that is None."""

    def __init__(self, monkeypatch):
        self.room = None
        self._write, self._fsync = os.write, os.fsync
        monkeypatch.setattr(os, "write", self.write)
        monkeypatch.setattr(os, "fsync", self.fsync)  # where a buffered file's failure shows

    def _require_room(self):
        if self.room == 0:
            raise OSError(errno.ENOSPC, "No space left on device")

    def write(self, descriptor, data):
        if self.room is None or not stat.S_ISREG(os.fstat(descriptor).st_mode):
            return self._write(descriptor, data)
        self._require_room()
        written = self._write(descriptor, data[: self.room])
        self.room -= written
        return written

    def fsync(self, descriptor):
        self._require_room()
