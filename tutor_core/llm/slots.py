"""Keeps each prompt in one of the local server's cache slots.

Left to itself, the server moves a call to a cold slot while the warm one is still noticing a cancelled stream.
"""

import threading

SLOTS = 4


class Slots:
    def __init__(self) -> None:
        self._held = {f"unused {slot}": slot for slot in range(SLOTS)}  # The least recently used comes first.
        self._lock = threading.Lock()

    def for_prompt(self, system: str) -> int:
        with self._lock:
            self._held[system] = slot = self._held.pop(
                system if system in self._held else next(iter(self._held))
            )
            return slot
