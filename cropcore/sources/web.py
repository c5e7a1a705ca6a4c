"""Fetching from the web, with timeouts and back-off, several addresses at a time."""

import math
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any, Self
from urllib.parse import urlsplit

from urllib3 import BaseHTTPResponse, Retry
from urllib3.exceptions import InvalidHeader, MaxRetryError
lazy import requests

from cropcore.errors import CropcoreError

type Progress = Callable[[int, int], object]

TIMEOUT_S = (5.0, 90.0)  # to connect, and between two pieces of a reply
RETRIES = 3
BACKOFF_S = 1.0
LONGEST_PAUSE_S = 60
PASSING_FAULTS = (429, 500, 502, 503, 504)


class FetchError(CropcoreError):
    """A server that cannot be reached, refuses, or breaks off."""


class CutShortError(FetchError):
    """A connection that dropped during the reply."""


class _Retry(Retry):
    def increment(self, *arguments: Any, **options: Any) -> Self:
        """Rather than hang, or come back early, it gives up when it is asked to wait long."""
        if (reply := options.get("response")) and _asked_wait_s(reply) > LONGEST_PAUSE_S:
            raise MaxRetryError(options["_pool"], None)
        return super().increment(*arguments, **options)

    def get_retry_after(self, response: BaseHTTPResponse) -> float:
        return _asked_wait_s(response)


def _asked_wait_s(reply: BaseHTTPResponse) -> float:
    try:
        return Retry().get_retry_after(reply) or 0
    except InvalidHeader:
        return 0


def host(address: str) -> str:
    return urlsplit(address).netloc


def session() -> requests.Session:
    """It tries again after a passing fault, waiting twice as long each time or as long as the server asks."""
    retry = _Retry(
        total=RETRIES,
        connect=1,
        read=1,
        backoff_factor=BACKOFF_S,
        allowed_methods=None,  # IMD's downloads are POSTs
        status_forcelist=PASSING_FAULTS,
        raise_on_status=False,
    )
    client = requests.Session()
    for scheme in ("http://", "https://"):
        client.mount(scheme, requests.adapters.HTTPAdapter(max_retries=retry))
    return client


def get(
    client: requests.Session, address: str, query: Mapping[str, str] | None = None, *, stream: bool = False
) -> requests.Response:
    """The reply, whatever its status."""
    return _reply(client, "GET", address, params=query, stream=stream, timeout=TIMEOUT_S)


def post(
    client: requests.Session, address: str, form: Mapping[str, str], timeout_s: tuple[float, float]
) -> requests.Response:
    return _reply(client, "POST", address, data=form, timeout=timeout_s)


def refusal(reply: requests.Response, source: str) -> FetchError:
    if reply.status_code == 429 and (wait_s := _asked_wait_s(reply.raw)):
        return FetchError("download.wait", source=source, count=math.ceil(wait_s / 60))
    if reply.status_code == 429:
        return FetchError("weather.throttled", source=source)
    return FetchError("weather.bad_status", source=source, status=reply.status_code, reason=reply.reason)


def _reply(client: requests.Session, method: str, address: str, **options: Any) -> requests.Response:
    try:
        return client.request(method, address, **options)
    except (requests.exceptions.ChunkedEncodingError, requests.exceptions.ContentDecodingError) as error:
        raise CutShortError("download.cut_short", host=host(address)) from error
    except requests.RequestException as error:
        raise FetchError("download.no_answer", host=host(address)) from error


def each[Job, Result](
    work: Callable[[Job], Result], jobs: Sequence[Job], workers: int, progress: Progress | None
) -> list[Result]:
    """The results in order. The first failure cancels the jobs still waiting. `progress` runs in this thread."""
    pool = ThreadPoolExecutor(workers)
    try:
        futures = [pool.submit(work, job) for job in jobs]
        for done, future in enumerate(as_completed(futures), 1):
            future.result()
            if progress:
                progress(done, len(jobs))
        return [future.result() for future in futures]
    finally:
        pool.shutdown(cancel_futures=True)
