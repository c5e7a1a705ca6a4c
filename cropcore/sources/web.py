"""Fetching from the web, with timeouts and back-off, several addresses at a time."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any
from urllib.parse import urlsplit

lazy import requests
lazy from urllib3 import Retry

from cropcore.errors import CropcoreError

type Progress = Callable[[int, int], object]

TIMEOUT_S = (5.0, 90.0)  # to connect, and between two pieces of a reply
RETRIES = 3
BACKOFF_S = 1.0
LONGEST_PAUSE_S = 60
PASSING_FAULTS = (429, 500, 502, 503, 504)


class FetchError(CropcoreError):
    """A server that cannot be reached, refuses, or breaks off."""


def session() -> requests.Session:
    """It tries again after a passing fault, waiting twice as long each time or as long as the server asks."""
    retry = Retry(
        total=RETRIES,
        connect=1,
        read=1,
        backoff_factor=BACKOFF_S,
        allowed_methods=None,  # IMD's downloads are POSTs
        status_forcelist=PASSING_FAULTS,
        raise_on_status=False,
        retry_after_max=LONGEST_PAUSE_S,
    )
    client = requests.Session()
    for scheme in ("http://", "https://"):
        client.mount(scheme, requests.adapters.HTTPAdapter(max_retries=retry))
    return client


def get(client: requests.Session, address: str, query: Mapping[str, str] | None = None) -> requests.Response:
    """The whole reply, whatever its status."""
    return _reply(client, "GET", address, params=query, timeout=TIMEOUT_S)


def post(
    client: requests.Session, address: str, form: Mapping[str, str], timeout_s: tuple[float, float]
) -> requests.Response:
    return _reply(client, "POST", address, data=form, timeout=timeout_s)


def refusal(reply: requests.Response, source: str) -> FetchError:
    if reply.status_code == 429:
        return FetchError("weather.throttled", source=source)
    return FetchError("weather.bad_status", source=source, status=reply.status_code, reason=reply.reason)


def _reply(client: requests.Session, method: str, address: str, **options: Any) -> requests.Response:
    host = urlsplit(address).netloc
    try:
        return client.request(method, address, **options)
    except (requests.exceptions.ChunkedEncodingError, requests.exceptions.ContentDecodingError) as error:
        raise FetchError("weather.cut_short", host=host) from error
    except requests.RequestException as error:
        raise FetchError("weather.no_answer", host=host) from error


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
