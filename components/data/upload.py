"""One uploaded file before it is used: what was read, assumed, asked, left out and replaced."""

from dataclasses import dataclass, field

import pandas as pd
import streamlit as st
from streamlit.typing import UploadedFile

from components import downloads, visitor, widgets
from components.data import tables
from components.widgets import Tile
from cropcore import Additions, Forecaster, InputError, Message, Question, Reading
from cropcore.catalog.dates import year_label
from cropcore.catalog.units import grouped
from cropcore.text import wording
from cropcore.text.catalogue import say
from cropcore.text.languages import named

ASKED_WITHOUT_SCROLLING = 5
MEASURES = {
    "temperature_c": Message("data_page.measure_temperature"),
    "rain_pct": Message("data_page.measure_rain"),
    "ndvi": Message("data_page.ndvi"),
}


@dataclass
class Upload:
    """A large file is slow to read, so it is read again only when its answers change."""

    file: UploadedFile
    reading: Reading = field(init=False)
    addition: Additions = field(init=False)
    replaced: pd.DataFrame = field(init=False)
    answers: dict[str, str] = field(default_factory=dict)
    answered: dict[str, Question] = field(default_factory=dict)
    problem: str = ""
    compared_with: object = None
    had_records: bool = False

    @classmethod
    def of(cls, file: UploadedFile) -> Upload:
        if (upload := st.session_state.get("upload")) is None or upload.file.file_id != file.file_id:
            upload = cls(file)
            with st.spinner(say("data_page.reading_file")):
                upload.read({})
            st.session_state.upload = upload
        elif upload.had_records != (visitor.forecaster().records is not None):
            upload.read(upload.answers)  # Figures are judged beside the records, which have just come.
        upload.compare()
        return upload

    def read(self, answers: dict[str, str]) -> None:
        self.reading = visitor.forecaster().data.read(self.file.getvalue(), self.file.name, answers)
        self.addition = Additions().add(self.file.name, rows) if len(rows := self.reading.addable) else Additions()
        self.answers, self.compared_with, self.had_records = answers, None, visitor.forecaster().records is not None

    def compare(self) -> None:
        forecaster = visitor.forecaster()
        if self.compared_with != (held := (forecaster.additions.fingerprint, forecaster.records is None)):
            self.replaced = forecaster.data.replaced_by(self.reading.addable)
            self.compared_with = held

    @property
    def questions(self) -> list[Question]:
        """Those answered stay, so that an answer can be changed. Those about the whole file come first."""
        asked = {question.topic: question for question in (*self.reading.questions, *self.answered.values())}
        return [*sorted(asked.values(), key=lambda q: (q.takes_any_name, q.topic)), *self.reading.defaults]

    def answer(self) -> None:
        """Takes the choices on screen. A choice that cannot be used leaves the reading as it was."""
        questions = [question for question in self.questions if self.key(question) in st.session_state]
        chosen = {question.topic: st.session_state[self.key(question)] for question in questions}
        presumed = {question.topic: question.choices[0] for question in self.reading.defaults}
        answers = {topic: choice for topic, choice in (self.answers | chosen).items() if choice != presumed.get(topic)}
        try:
            self.read({topic: choice for topic, choice in answers.items() if choice})
        except InputError as error:
            self.problem = str(error)
            return
        known = self.answered | {question.topic: question for question in questions}
        self.answered, self.problem = {topic: known[topic] for topic in self.answers}, ""

    def key(self, question: Question) -> str:
        return f"answer {self.file.file_id} {question.topic}"


def overview(upload: Upload) -> None:
    reading, rows = upload.reading, upload.reading.rows
    widgets.section(
        say("data_page.read_from", file=upload.file.name), say("data_page.read_detail", layout=reading.layout)
    )
    widgets.tiles(
        Tile(say("data_page.rows_read"), grouped(len(rows)), note=_span(reading), tone="main"),
        Tile(say("shell.districts"), grouped(rows.district_code.nunique()))
        if "district_code" in rows
        else Tile(say("data_page.states"), grouped(rows.state.nunique())),
        Tile(
            say("data_page.left_out"), grouped(len(reading.left_out)), tone="loss" if len(reading.left_out) else "plain"
        ),
        Tile(say("data_page.older_values_replaced"), grouped(len(upload.replaced))),
    )
    if reading.assumptions:
        st.info("  \n".join(map(widgets.escape, reading.assumptions)), icon=":material/straighten:")
    questions(upload)


def details(upload: Upload) -> None:
    reading, rows = upload.reading, upload.reading.rows
    if len(rows):
        widgets.section(say("data_page.rows_read"))
        tables.show(Forecaster.files.readable(rows.head(tables.SHOWN_ROWS)), len(rows))
    if len(left_out := reading.left_out):
        left_out = left_out.assign(reason=left_out.reason.map({key: say(key) for key in left_out.reason.unique()}))
        reasons = "; ".join(f"{reason}: {grouped(n)}" for reason, n in left_out.reason.value_counts().items())
        widgets.section(say("data_page.rows_left_out"), f"{reasons[0].upper()}{reasons[1:]}.")
        tables.show(left_out if left_out.sheet.nunique() > 1 else left_out.drop(columns="sheet"))
        downloads.csv(
            say("data_page.download_rows_left_out"), lambda: left_out, "left-out.csv", key="download_left_out"
        )
    if len(upload.replaced):
        widgets.section(say("data_page.replaced_title"), say("data_page.replaced_detail"))
        _replaced(upload.replaced, reading.kind)


def _span(reading: Reading) -> str:
    times, label = (reading.rows.year, year_label) if "year" in reading.rows else (reading.rows.month, wording.month)
    if times.isna().all():
        return ""
    return widgets.span(label(times.min()), label(times.max()))


def questions(upload: Upload) -> None:
    """Each answer applies as it is chosen, so what is added is what the page shows."""
    reading, questions = upload.reading, upload.questions
    if not questions:
        return
    waiting = len(reading.questions)
    title = say("data_page.questions", count=waiting) if waiting else say("data_page.change_a_choice")
    is_open = bool(reading.questions or upload.answers or upload.problem)
    with st.expander(title, expanded=is_open, icon=":material/help:"):
        with st.container(height=420 if len(questions) > ASKED_WITHOUT_SCROLLING else "content", border=False):
            for question in questions:
                _question(upload, question)
        if upload.problem:
            st.error(widgets.escape(upload.problem), icon=":material/error:")


def _question(upload: Upload, question: Question) -> None:
    given = question.choices[0] if question in upload.reading.defaults else upload.answers.get(question.topic)
    st.session_state.setdefault(upload.key(question), given)
    st.selectbox(
        widgets.escape(question.text),
        list(dict.fromkeys(filter(None, [*question.choices, given]))),
        index=None,
        format_func=named,
        placeholder=say("data_page.choose_or_type") if question.takes_any_name else say("data_page.choose"),
        accept_new_options=question.takes_any_name,
        key=upload.key(question),
        on_change=upload.answer,
    )


def _replaced(replaced: pd.DataFrame, kind: str) -> None:
    shown = Forecaster.files.readable(replaced.head(tables.SHOWN_ROWS)).rename(columns={"source": "old source"})
    if kind == "yields":
        shown = shown.drop(columns="measure").rename(columns={"old": "old_t_ha", "new": "new_t_ha"})
    elif kind == "weather":
        shown["measure"] = shown.measure.map({name: str(label) for name, label in MEASURES.items()})
    tables.show(shown, len(replaced))
