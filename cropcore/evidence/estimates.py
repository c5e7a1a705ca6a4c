"""The states' official estimates, and the district records restated on their level."""

KEY = ["state", "crop", "year"]
COLUMNS = [*KEY, "area_ha", "yield_t_ha", "status", "summer_is_assumed", "yield_is_repeated"]
FINAL, ADVANCE = "final", "advance"
