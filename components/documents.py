"""A document on a page: its opening, its tables, and the buttons that give it as a file."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from components import downloads, theme, widgets, workspace
from components.widgets import Bar, Tile
from cropcore import Forecaster, Letterhead, Message, constants
from cropcore.text.catalogue import say
from cropcore.text.document import Bars, Document, Table

FILES = {
    ".pdf": (Message("documents.pdf"), "picture_as_pdf"),
    ".xlsx": (Message("documents.workbook"), "table"),
    ".csv": (Message("documents.csv"), "csv"),
}
SECTIONS = {"title": "titles", "note": "notes"}


def opening(document: Document, topic: str = "") -> None:
    widgets.heading(topic or document.title, document.headline, document.detail)
    widgets.tiles(*(Tile(*figure, tone="plain" if n else "main") for n, figure in enumerate(document.figures)))
    offer(document)


def offer(document: Document) -> None:
    """A file is made only when its button is pressed. The workspace keeps each document's title and note."""
    letterhead, files = Letterhead(_saved(document, "title"), _saved(document, "note")), Forecaster.files
    with st.container(horizontal=True, vertical_alignment="center"):
        for suffix, (label, icon) in FILES.items():
            downloads.button(
                str(label),
                partial(files.content, document, suffix, letterhead),
                files.name(document, suffix),
                files.media_types[suffix],
                f"{document.name.split()[0]}_{icon}",
                type="primary" if suffix == ".pdf" else "secondary",
                icon=f":material/{icon}:",
            )
        with st.popover(say("documents.title_and_note"), icon=":material/edit_note:", type="tertiary"):
            _letterhead_fields(document)
            if warning := files.missing_letters(letterhead):
                st.warning(warning, icon=":material/info:")


def table(shown: Table) -> None:
    """For a short one, which needs no sorting."""
    widgets.section(shown.title, shown.about)
    headings = [f"{column.group}: {column.heading}" if column.group else column.heading for column in shown.columns]
    cells = [[widgets.escape(cell) for cell in row] for row in shown.cells()]
    st.table(pd.DataFrame(cells, columns=headings), border="horizontal", hide_index=True)


def bars(chart: Bars) -> None:
    drawn = zip(chart.labels, chart.values, chart.texts, strict=True)
    widgets.ranking(chart.title, [Bar(*bar, theme.AMBER if bar[1] < 0 else theme.TEAL) for bar in drawn])


def notes(document: Document) -> None:
    lines = (*document.notes, *document.provenance, document.sources)
    st.markdown("\n".join(f"- {widgets.escape(line)}" for line in lines))


def _letterhead_fields(document: Document) -> None:
    """Each is saved at every pause in typing."""

    def remember(name: str, key: str) -> None:
        workspace.save(**{SECTIONS[name]: {document.name: st.session_state[key] or None}})

    for name, hint in {"title": document.title, "note": say("documents.note_hint")}.items():
        key = f"letterhead_{name}_{document.name}_{workspace.edition()}"
        shape: dict[str, Any] = {"max_chars": constants.MAX_LETTERHEAD_CHARS[name], "placeholder": hint, "width": 460}
        label = say("documents.title" if name == "title" else "documents.note")
        st.text_input(label, _saved(document, name), key=key, on_change=remember, args=(name, key), live=True, **shape)
    st.caption(say("documents.letterhead_caption"))


def _saved(document: Document, name: str) -> str:
    return getattr(workspace.current().entries, SECTIONS[name]).get(document.name, "")
