"""A workshop's load on loopback, and the server's memory once every page and model has been used.

Visitors speak Streamlit's WebSocket protocol, since thirty browsers would measure this computer and not the server.
"""

import asyncio
import random
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.dashboard import ROOT, serving
from cropcore.models.registry import MODELS

VISITORS, DURATION_S = 30, 40
PAUSE_S = (1, 3)
PLACES = (
    "state=Punjab&district=Ludhiana&crop=wheat",
    "state=Maharashtra&district=all&crop=soybean",
    "state=India&crop=rice",
)


class Visitor:
    def __init__(self, socket: ClientConnection, page: str, link: str) -> None:
        self.socket, self.page, self.link = socket, page, link
        self.page_hash, self.slider_id, self.fragment_id = "", "", ""

    async def run(self, temperature_c: float | None = None) -> str:
        """Opens the page or moves its slider, and returns the text that comes back."""
        request = BackMsg()
        state = request.rerun_script
        state.page_name, state.page_script_hash, state.query_string = self.page, self.page_hash, self.link
        if temperature_c is not None:
            state.fragment_id = self.fragment_id
            state.widget_states.widgets.add(id=self.slider_id).double_array_value.data.append(temperature_c)
        await self.socket.send(request.SerializeToString())
        words = []
        while True:
            reply = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(decode=False), 120))
            element = reply.delta.new_element
            if element.HasField("exception"):
                raise RuntimeError(f"{self.page}?{self.link}: {element.exception.message}")
            if element.slider.label.startswith("Temperature"):
                self.slider_id, self.fragment_id = element.slider.id, reply.delta.fragment_id
            if reply.HasField("page_info_changed"):
                self.link = reply.page_info_changed.query_string
            self.page_hash = reply.navigation.page_script_hash or self.page_hash
            words += [element.markdown.body, element.html.body]
            if reply.HasField("script_finished") and reply.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                return " ".join(words)


@asynccontextmanager
async def visiting(address: str, page: str, link: str) -> AsyncIterator[Visitor]:
    stream = f"{address.replace('http', 'ws')}/_stcore/stream"
    async with connect(stream, max_size=None, proxy=None, ping_interval=None, open_timeout=120) as socket:
        visitor = Visitor(socket, page, link)
        await visitor.run()
        yield visitor


async def move_sliders(address: str, number: int) -> list[float]:
    """Each visitor has a fertiliser figure of their own, so a reply meant for another would show."""
    dice, times_s = random.Random(number), []
    own = f"fertiliser {number + 1:+d}%"
    async with visiting(address, "what_if", f"{PLACES[number % len(PLACES)]}&fertiliser_pct={number + 1}") as visitor:
        end = time.monotonic() + DURATION_S
        while time.monotonic() < end:
            await asyncio.sleep(dice.uniform(*PAUSE_S))
            temperature_c, start = dice.randint(1, 50) / 10, time.perf_counter()
            words = await visitor.run(temperature_c)
            times_s.append(time.perf_counter() - start)
            if f"{temperature_c:+g} °C, {own}" not in words:
                raise RuntimeError(f"Visitor {number} was not shown their own scenario.")
    return times_s


def memory_mb() -> int:
    return round(sum(child.memory_info().rss for child in psutil.Process().children(recursive=True)) / 1e6)


async def workshop(address: str) -> list[dict[str, Any]]:
    visits = [(path.stem, f"{link}&year=2021") for path in sorted((ROOT / "pages").glob("*.py")) for link in PLACES]
    visits += [(page, f"{PLACES[0]}&year=2021&model={name}") for name in MODELS for page in ("what_if", "explain")]
    for page, link in visits:
        async with visiting(address, "" if page == "forecast" else page, link):
            pass
    memory = [memory_mb()]
    crowd = asyncio.gather(*(move_sliders(address, number) for number in range(VISITORS)))
    for _ in range(4):
        await asyncio.sleep(DURATION_S / 4)
        memory.append(memory_mb())
    times_s = np.concatenate(await crowd)
    work = f"{VISITORS} visitors, {len(times_s):,} slider moves in {DURATION_S} s"
    rows = {
        f"{work}: median": np.median(times_s),
        f"{work}: 95th percentile": np.percentile(times_s, 95),
        f"Memory after every page and model: {memory[0]} MB; then, through that load: {memory[1:]} MB": None,
    }
    return [{"work": work, "ours_s": seconds, "peer": None, "peer_s": None} for work, seconds in rows.items()]


def measure() -> list[dict[str, Any]]:
    with serving(ROOT / "app.py") as address:
        return asyncio.run(workshop(address))
