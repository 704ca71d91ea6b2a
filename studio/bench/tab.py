"""Stands in for a browser's tab: it speaks Streamlit's websocket, and polls as a page asks it to."""

import asyncio
import json
import socket
import sys
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Delta_pb2 import Delta
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

from tutor_core.errors import RehearseError

_PATIENCE = 60
_WAITING = '<div class="bubble waiting">'


class Tab:
    def __init__(self, connection: ClientConnection) -> None:
        self._socket, self._page, self._query = connection, "", ""
        self._page_hash = self._keeper = self._box = self._box_fragment = ""
        self._polls: dict[str, asyncio.Task[None]] = {}
        self._changed = asyncio.Event()
        self._runs = self._replies = 0
        self._has_words = False
        self._html: list[str] = []
        self.problem = ""

    async def sign_in(self, token: str) -> None:
        await self.open("", "")
        await self._run(WidgetState(id=self._keeper, json_value=json.dumps({"held": [token, ""]})))

    async def open(self, page: str, query: str = "") -> float:
        """Goes to a page, and returns the seconds until it is drawn."""
        self._page, self._query, started = page, query, time.perf_counter()
        self._page_hash = ""
        await self._run()
        return time.perf_counter() - started

    async def say(self, text: str) -> tuple[float, float]:
        """Sends a line. Returns the seconds until its reply's first words, and until the page has settled."""
        state, before, started = WidgetState(id=self._box), self._replies, time.perf_counter()
        state.chat_input_value.data, self._has_words = text, False
        await self._send(state, self._box_fragment)
        await self._until(lambda: self._has_words or self._replies > before)
        first = time.perf_counter() - started
        await self._until(lambda: self._replies > before)
        return first, time.perf_counter() - started

    async def listen(self) -> None:
        try:
            while True:
                self._take(ForwardMsg.FromString(await self._socket.recv(decode=False)))
                self._changed.set()
                if sys.platform == "linux":  # A delayed ACK would add 40 ms to some pages, by chance.
                    self._socket.transport.get_extra_info("socket").setsockopt(
                        socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1
                    )
        except Exception as error:  # Or whoever waits would only time out.
            self.problem = repr(error)
            self._changed.set()

    def stop_polling(self) -> None:
        for poll in self._polls.values():
            poll.cancel()
        self._polls.clear()

    def _take(self, message: ForwardMsg) -> None:
        kind = message.WhichOneof("type")
        if kind == "new_session":  # Any run starts with one.
            self._html = []
        elif kind == "navigation":  # Only a run of the whole page has one.
            self._page_hash = message.navigation.page_script_hash
            self.stop_polling()
        elif kind == "delta":
            self._draw(message.delta)
        elif kind == "auto_rerun" and (key := message.auto_rerun.fragment_id) not in self._polls:
            self._polls[key] = asyncio.create_task(self._poll(key, message.auto_rerun.interval))
        elif kind == "stop_auto_rerun":
            for key in message.stop_auto_rerun.fragment_ids:
                if poll := self._polls.pop(key, None):
                    poll.cancel()
        elif kind == "script_finished":  # A whole run is also said to end early, if the next starts at once.
            self._runs += message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY
            # A poll draws no lines, and so says nothing of how many there are.
            self._replies = max(self._replies, "".join(self._html).count('<div class="bubble ">'))

    def _draw(self, delta: Delta) -> None:
        element = delta.new_element
        if element.HasField("html"):
            self._html.append(body := element.html.body)
            self._has_words |= body.startswith(_WAITING) and 'lang="en"><' not in body
            self.problem = body if 'class="r notice error"' in body else self.problem
        elif element.HasField("exception"):
            self.problem = "The page failed."
        elif element.HasField("chat_input"):
            self._box, self._box_fragment = element.chat_input.id, delta.fragment_id
        elif element.bidi_component.component_name == "token_keeper":
            self._keeper = element.bidi_component.id

    async def _poll(self, fragment: str, seconds: float) -> None:
        while True:
            await asyncio.sleep(seconds)
            await self._send(None, fragment, is_poll=True)

    async def _run(self, state: WidgetState | None = None) -> None:
        before = self._runs
        await self._send(state)
        await self._until(lambda: self._runs > before)

    async def _send(self, state: WidgetState | None, fragment: str = "", is_poll: bool = False) -> None:
        message = BackMsg()
        asked = message.rerun_script
        asked.page_name, asked.page_script_hash, asked.query_string = self._page, self._page_hash, self._query
        asked.fragment_id, asked.is_auto_rerun = fragment, is_poll
        asked.widget_states.widgets.extend([state] if state else [])
        await self._socket.send(message.SerializeToString())

    async def _until(self, holds: Callable[[], bool]) -> None:
        async with asyncio.timeout(_PATIENCE):
            while not holds():
                if self.problem:
                    raise RehearseError(f"A page of the benchmark showed an error: {self.problem}")
                self._changed.clear()
                await self._changed.wait()


@asynccontextmanager
async def signed_in(port: int, token: str) -> AsyncIterator[Tab]:
    address = f"ws://127.0.0.1:{port}/_stcore/stream"
    async with connect(
        address, subprotocols=[Subprotocol("streamlit")], max_size=None, proxy=None
    ) as connection:
        listener = asyncio.create_task((tab := Tab(connection)).listen())
        try:
            await tab.sign_in(token)
            yield tab
        finally:
            tab.stop_polling()
            listener.cancel()
