"""`language`, which every request takes in its address or its body."""

from contextlib import suppress

from fastapi import Request

from cropcore.text import languages


async def choose(request: Request) -> None:
    """Each request is a task of its own, so the choice ends with it. It is made before the body is validated."""
    language = request.query_params.get("language") or languages.ENGLISH
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        language = (await request.json())["language"] or language
    languages.chosen.set(languages.checked(language))
