import numpy as np

from cropcore.catalog import districts, shapes


def test_indias_official_outline_is_whole():
    # From Gujarat's creeks to Arunachal Pradesh, and from Indira Point to the north of Ladakh.
    np.testing.assert_allclose(shapes.bounds(), (68.15, 6.75, 97.4, 37.1), atol=0.1)
    assert shapes.NO_DISTRICT in shapes.district_rings()


def test_every_district_but_the_newest_is_drawn_where_the_catalogue_puts_it():
    table = districts.table()
    detailed = {code: rings for state in districts.states() for code, rings in shapes.district_rings(state).items()}
    for drawn in (shapes.district_rings(), detailed):
        assert table.index.difference(list(drawn)).min() > 780
        for code in table.index.intersection(list(drawn)):
            points, centre = np.concatenate(drawn[code]), table.loc[code, ["longitude", "latitude"]].to_numpy(float)
            assert (points.min(axis=0) - 0.25 < centre).all() and (centre < points.max(axis=0) + 0.25).all(), code
