"""The pieces that every page is built from. Their text is shown as it is, never as HTML or Markdown."""

import html
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

import streamlit as st

from cropcore import CropcoreError, Message
from cropcore.text.catalogue import say
from cropcore.text.languages import named

Tone = Literal["plain", "main", "gain", "loss"]
PATIENCE_S = 0.3


@dataclass(frozen=True)
class Tile:
    """One figure. The "main" tone marks a page's answer."""

    label: str
    value: str
    unit: str = ""
    note: str = ""
    tone: Tone = "plain"


@dataclass(frozen=True)
class Bar:
    label: str
    value: float
    text: str
    colour: str


def heading(topic: str, answer: str, detail: str = "") -> None:
    """A page's opening: what it is about, then its answer in one sentence."""
    more = f'<p class="cc-detail">{unbroken(detail)}</p>' if detail else ""
    st.html(f'{tag("div", "eyebrow", topic)}<h1 class="cc-answer">{unbroken(answer)}</h1>{more}')


def section(title: str, detail: str = "") -> None:
    st.html(tag("h2", "section", title) + tag("p", "detail", detail))


def tiles(*figures: Tile) -> None:
    """A row of figures that wraps on a narrow screen."""
    st.html(f'<div class="cc-tiles">{"".join(map(_tile, figures))}</div>')


def ranking(title: str, bars: Sequence[Bar]) -> None:
    """A short list of labelled bars from zero. It draws much faster than a chart."""
    values = [0, *(bar.value for bar in bars)]
    rows = "".join(_bar(bar, min(values), max(values) - min(values) or 1) for bar in bars)
    st.html(f'{tag("div", "label", title)}<div class="cc-ranking">{rows}</div>')


def linked_choice(label: str, name: str, options: Mapping[str, str | Message]) -> str:
    """A row of buttons, from value to label, whose choice is kept in the link as `name`. The first is the default."""
    key = f"linked_{name}"

    def remember() -> None:
        st.query_params[name] = st.session_state[key]

    st.session_state[key] = asked if (asked := st.query_params.get(name)) in options else next(iter(options))
    labels = {value: named(str(words)) for value, words in options.items()}
    style: dict[str, Any] = {"format_func": labels.get, "label_visibility": "collapsed", "required": True}
    st.segmented_control(label, list(options), key=key, on_change=remember, wrap=True, **style)
    return st.session_state[key]


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a (done, total) callback. The bar appears only once the work has taken long enough to need one."""
    place, start = st.empty(), time.monotonic()

    def report(done: int, total: int) -> None:
        if time.monotonic() - start > PATIENCE_S:
            place.progress(done / total, label)

    yield report
    place.empty()


def span(first: str, last: str) -> str:
    """From one figure or date to another, or just the one where they read alike."""
    return first if first == last else say("shell.span", first=first, last=last)


def escape(text: object) -> str:
    r"""A user's text, made safe for anything that Streamlit reads as Markdown: labels, captions and messages.
    An error keeps the names of the server's files, but not their folders.

    >>> escape("*a*")
    '\\*a\\*'
    """
    text = text.message if isinstance(text, CropcoreError) else text
    text = text.without_folders() if isinstance(text, Message) else text
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(text).split()))
    # Addresses, :shortcodes: and arrows are recognised after unescaping; an invisible word joiner breaks them up.
    return re.sub(r"(\\[:@]|www(?=\\\.)|\\[-<>~](?=\\[-=>]))(?=\S)", "\\1\u2060", escaped, flags=re.IGNORECASE)


def unbroken(text: str) -> str:
    """As HTML in which no line ends inside 2026-27 or t/ha."""
    return re.sub(r"(?<!\S)\S+[-/]\S+", r'<span class="cc-whole">\g<0></span>', html.escape(text))


def _tile(tile: Tile) -> str:
    value = f'<div class="cc-value"><b>{html.escape(named(tile.value))}</b> {tag("span", "unit", tile.unit)}</div>'
    parts = tag("div", "label", tile.label) + value + tag("div", "note", tile.note)
    return f'<div class="cc-tile cc-{tile.tone}">{parts}</div>'


def tag(element: str, style: str, text: str) -> str:
    return f'<{element} class="cc-{style}">{html.escape(named(text))}</{element}>' if text else ""


def _bar(bar: Bar, low: float, span: float) -> str:
    start, width = 100 * (min(bar.value, 0) - low) / span, 100 * abs(bar.value) / span
    fill = f'<div style="margin-left:{start:.1f}%;width:{width:.1f}%;background:{bar.colour}"></div>'
    return f'{tag("span", "name", bar.label)}<div class="cc-bar">{fill}</div><b>{html.escape(named(bar.text))}</b>'
