"""Which model and data a result came from."""

from dataclasses import dataclass

from cropcore.forecast.engine import Engine


@dataclass(frozen=True)
class Origin:
    """The year and month are the last that the model was trained on."""

    model: str
    version: str
    last_record_year: int
    last_weather_month: str
    added_tables: int

    @classmethod
    def of(cls, engine: Engine, model: str) -> Origin:
        trained, added_tables = engine.bundle.manifest, len(engine.additions.items)
        return cls(model, trained.version, trained.last_record_year, trained.last_weather_month, added_tables)
