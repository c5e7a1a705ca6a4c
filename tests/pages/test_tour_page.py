import pytest

from components.stories import STORIES


@pytest.mark.parametrize(("number", "story"), list(enumerate(STORIES, 1)), ids=[str(story.action) for story in STORIES])
def test_a_story_opens_its_page_in_its_state(open_app, number, story):
    app = open_app("tour", district="Patna", unit="kg/ha", rain_pct=10)
    app.button(key=f"story_{number}").click().run()
    link = {name: value if isinstance(value, str) else value[0] for name, value in app.query_params.items()}
    assert link.items() >= {"unit": "kg/ha", "district": "all", **story.link}.items()
    assert "rain_pct" not in link
    assert "Guided tour" not in app.words
    assert not app.error
    assert "There is no" not in app.words
