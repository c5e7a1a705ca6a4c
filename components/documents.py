"""A document on a page: its opening, its tables, and the buttons that give it as a file."""

from functools import partial
from html import escape
from itertools import groupby
from typing import Any

import streamlit as st

from components import downloads, theme, widgets, workspace
from components.widgets import Bar, Tile
from cropcore import Forecaster, Letterhead, Message, constants
from cropcore.text.catalogue import say
from cropcore.text.document import Bars, Column, Document, Table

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


def table(shown: Table, titled: bool = True) -> None:
    """As it is printed. On a phone, a wide one's rows become blocks of labelled figures."""
    if titled:
        widgets.section(shown.title, shown.about)
    elif shown.about:
        st.caption(widgets.escape(shown.about))
    columns, groups = shown.columns, ""
    for group, members in groupby(columns, lambda column: column.group):
        groups += f'<th colspan="{len(list(members))}" class="{"cc-group" if group else ""}">{escape(group)}</th>'
    headings = "".join(f'<th class="{_style(column)}">{widgets.unbroken(column.heading)}</th>' for column in columns)
    body = ""
    for cells, is_sum in zip(shown.cells(), [*shown.sums, True], strict=False):
        row = "".join(
            f'<td class="{_style(column, text)}" data-label="{escape(f"{column.group}\n{column.heading}".strip())}">'
            f"{escape(text)}</td>"
            for column, text in zip(columns, cells, strict=True)
        )
        body += f'<tr class="{"cc-sum" if is_sum else ""}">{row}</tr>'
    head = f"<tr>{groups}</tr>" * any(column.group for column in columns) + f"<tr>{headings}</tr>"
    st.html(f'<div class="cc-table" tabindex="0"><table><thead>{head}</thead><tbody>{body}</tbody></table></div>')


def bars(chart: Bars) -> None:
    drawn = zip(chart.labels, chart.values, chart.texts, strict=True)
    widgets.ranking(chart.title, [Bar(*bar, theme.AMBER if bar[1] < 0 else theme.TEAL) for bar in drawn])


def notes(document: Document) -> None:
    lines = (*document.notes, *document.provenance, document.sources)
    st.markdown("\n".join(f"- {widgets.escape(line)}" for line in lines))


def copy_letterhead(source: Document, target: Document) -> None:
    workspace.save(**{section: {target.name: _saved(source, name) or None} for name, section in SECTIONS.items()})


def _style(column: Column, text: str = "") -> str:
    applies = {
        "text": column.decimals is None,
        "wraps": column.wraps,
        "key": column.is_main,
        "fall": text[:1] == column.bad_sign,
    }
    return " ".join(f"cc-{name}" for name in applies if applies[name])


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
