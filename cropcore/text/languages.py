"""Which language a reader is spoken to in. Each folder of `locale` is one."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache, wraps
from pathlib import Path

from cropcore.catalog import translations
from cropcore.catalog.translations import LOCALE
from cropcore.errors import InputError

ENGLISH = "en"
# Where `cropcore app` leaves the language that a link without one opens in.
OPENING_LANGUAGE = "CROPCORE_LANGUAGE"
FONTS = Path(__file__).with_name("fonts")
WEIGHTS = ("Regular", "SemiBold")
# Latin words in a row, outside the tags and gaps of a chart's template.
LATIN = re.compile(r"(?<![\w{<\\])(?<!</)[A-Za-z](?:[\w ./&'-]*[A-Za-z])?(?![\w}>])", re.ASCII)

chosen: ContextVar[str | None] = ContextVar("language", default=None)
# Asked where none is chosen. Streamlit runs callbacks and fragments on threads of its own, so the dashboard sets this.
otherwise: Callable[[], str] = lambda: ENGLISH  # noqa: E731


def current() -> str:
    return chosen.get() or otherwise()


@cache
def available() -> tuple[str, ...]:
    return ENGLISH, *sorted({path.parent.name for path in LOCALE.glob("*/*.po")} - {ENGLISH})


def checked(language: object) -> str:
    if (code := str(language).strip().lower()) not in available():
        raise InputError("errors.unknown_language", field="language", choices=available(), name=code[:20])
    return code


@contextmanager
def in_language(language: str) -> Iterator[None]:
    """Whatever this thread or task words inside the block is in that language.

    >>> with in_language("hi"):
    ...     named("Ludhiana, Punjab · kharif rice · 4.50 t/ha")
    'लुधियाना, पंजाब · खरीफ चावल · 4.50 टन/हे.'
    """
    token = chosen.set(checked(language))
    try:
        yield
    finally:
        chosen.reset(token)


def named(text: str) -> str:
    """A label with the names of places, crops, units and other terms in the reader's language."""
    return text if (language := current()) == ENGLISH else _named(text, language)


def remembered[Result](size: int) -> Callable[[Callable[..., Result]], Callable[..., Result]]:
    """`lru_cache` for a function whose result holds words, which must not reach a reader of another language."""

    def remember(function: Callable[..., Result]) -> Callable[..., Result]:
        by_language = lru_cache(size)(lambda _language, *arguments: function(*arguments))
        return wraps(function)(lambda *arguments: by_language(current(), *arguments))

    return remember


def font(language: str, weight: str) -> Path:
    """The language's own, if its folder has one. The usual font has Latin and Devanagari."""
    return next((LOCALE / language).glob(f"*-{weight}.ttf"), FONTS / f"IBMPlexSansDevanagari-{weight}.ttf")


@lru_cache(8192)
def _named(text: str, language: str) -> str:
    known = translations.of(language)
    return known.get(text.lower()) or LATIN.sub(lambda run: _covered(run[0].split(), known) or run[0], text)


def _covered(words: list[str], known: dict[str, str]) -> str | None:
    """None unless every word belongs to a known name, so that a file's name or a user's title is left whole."""
    done = []
    while words:
        phrases = (" ".join(words[:count]).lower() for count in range(min(len(words), 12), 0, -1))
        phrase = next((each for each in phrases if each in known), words[0])
        if phrase not in known and re.search("[A-Za-z]", phrase):
            return None
        done.append(known.get(phrase, phrase))
        words = words[phrase.count(" ") + 1 :]
    return " ".join(done)
