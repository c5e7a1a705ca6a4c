"""`cropcore explain`."""

from typing import Annotated

from typer import Option

from cropcore.cli import options
from cropcore.cli.options import Asked
from cropcore.cli.output import Format, FormatOption, note, print_table

Method = Annotated[str, Option(metavar="shap|ig|attention", help="ig and attention look inside a neural --model.")]


@options.shared
def explain(asked: Asked, method: Method = "shap", format: FormatOption = Format.table) -> None:
    """Show what sets a forecast apart from a normal year's."""
    explanations = asked.forecaster.explanations
    explanations.check(method.lower(), asked.query.model)
    table, notes = explanations.answer(asked.predict(), method.lower())
    for sentence in notes:
        note(sentence)
    if format == Format.table:
        table = table.drop(columns=["variable", "month"], errors="ignore")
    print_table(table, format, {"departure": 1})
