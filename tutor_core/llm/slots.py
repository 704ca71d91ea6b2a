"""Keeps each prompt in one of the local server's cache slots.

Otherwise the server picks a slot without the prompt while the right one is still ending a cancelled stream.
"""

import threading

SLOTS = 4


class Slots:
    def __init__(self) -> None:
        self._held = {f"unused {slot}": slot for slot in range(SLOTS)}  # The least recently used comes first.
        self._lock = threading.Lock()

    def for_prompt(self, system: str) -> int:
        """The slot that holds this system prompt. A new prompt takes the least recently used slot."""
        with self._lock:
            self._held[system] = slot = self._held.pop(
                system if system in self._held else next(iter(self._held))
            )
            return slot
