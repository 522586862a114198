"""Ignoring a Return that was meant for the previous screen, because it was doubled or held."""

import math

from ..input.keys import Key, Paste

READING_SECONDS = 0.35  # Nobody answers sooner than this after a screen is complete.
LONGEST_SECONDS = 3.0  # On a slow line, a later Return is typed ahead on purpose.
# Keyboards begin to repeat a held key after up to about 0.7 s, and then 10 or more times a second.
FIRST_REPEAT_SECONDS, REPEAT_SECONDS = 0.8, 0.15


class ReturnGuard:
    """A filter of keys that drops a Return which comes at once after the question has changed.

    The question is the top scene with its `question()`. A Return that follows another key in the
    same scene always passes. The caller supplies the time.
    """

    def __init__(self) -> None:
        self.due: float | None = None  # when `release` must be called, if no key has come
        self._scene: object = None
        self._question: object = None
        self._just_typed = False  # whether a key other than Return is being handled
        self._changed_at = -math.inf
        self._complete_at = math.inf  # when the new question had been sent in full
        self._dropped_at = -math.inf

    def watch(self, scene: object, question: object, now: float) -> None:
        """Note what the scene asks. Call this whenever it is drawn."""
        has_changed = question != self._question and not self._just_typed
        if scene is not self._scene or has_changed:
            self._changed_at, self._complete_at, self.due = now, math.inf, None
        self._scene, self._question, self._just_typed = scene, question, False

    def screen_complete(self, since: float) -> None:
        """Note that nothing has waited to be sent since this time."""
        self._complete_at = min(self._complete_at, since)

    def admit(self, key: Key | Paste, now: float) -> list[Key | Paste]:
        """The keys that the scene should get, now that this one has come."""
        if key != "enter":
            self._changed_at, self._dropped_at, self._just_typed = -math.inf, -math.inf, True
            return [*self.release(), key]
        ready_at = min(self._complete_at + READING_SECONDS, self._changed_at + LONGEST_SECONDS)
        is_repeat = self.due is not None or now < self._dropped_at + REPEAT_SECONDS
        if now < ready_at or is_repeat:
            self._dropped_at, self.due = now, None
            return []
        if now < self._changed_at + FIRST_REPEAT_SECONDS:
            self.due = now + REPEAT_SECONDS  # If it is a held key's first repeat, more will follow.
            return []
        return [key]

    def release(self) -> list[Key | Paste]:
        """The Return that was kept until `due`, if there is one."""
        due, self.due = self.due, None
        return [] if due is None else ["enter"]
