"""Runs a command in a thread that takes turns with the test, for tests in simulated time."""

import threading

_STUCK_SECONDS = 300  # of real time, for one turn


class SteppedThread(threading.Thread):
    """A thread for a command's `main`, which runs only while the test waits in `resume`.

    The two never run at once, so neither needs a lock to look at the other's state.
    """

    def __init__(self, main, words):
        super().__init__(daemon=True)
        self.ended, self.returncode = False, None
        self._main, self._words = main, [str(word) for word in words]
        self._resumed, self._suspended = threading.Semaphore(0), threading.Semaphore(0)
        self._error, self._terminating = None, False
        self._earlier_threads = set(threading.enumerate())
        self.start()

    # Called by the test.

    def resume(self):
        """Let the command run until it calls `suspend` or ends. Raises what it failed to catch."""
        if not self.ended:
            self._resumed.release()
            assert self._suspended.acquire(timeout=_STUCK_SECONDS), "the command is stuck"
            if self._error:
                raise self._error

    def terminate(self):
        """When it is next resumed, the command gets the SystemExit that SIGTERM would cause."""
        self._terminating = True

    # Called in the command's thread.

    def run(self):
        self._resumed.acquire()
        try:
            self.returncode = self._main(self._words)
        except SystemExit as exit:
            self.returncode = exit.code or 0
        except BaseException as error:
            self.returncode, self._error = 1, error
        self.ended = True
        self._suspended.release()

    def suspend(self):
        """Let the test run until it calls `resume` again."""
        self._suspended.release()
        self._resumed.acquire()
        if self._terminating:
            self._terminating = False
            raise SystemExit(143)

    def background_threads(self):
        """The threads that have started since this one, such as a solver's. They run freely."""
        threads = set(threading.enumerate()) - self._earlier_threads
        return [thread for thread in threads if not isinstance(thread, SteppedThread)]
