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


def test_the_guide_leads_through_every_story_to_an_end(open_app):
    app = open_app("tour").button(key="story_1").click().run()
    for number, story in enumerate(STORIES, 1):
        assert f"{number} of {len(STORIES)}: {story.question} {story.guide}" in app.words
        app.button(key="tour_next" if number < len(STORIES) else "tour_end").click().run()
    assert "That is the end of the tour." in app.words
    assert "tour_story" not in app.query_params


def test_ending_the_tour_keeps_the_page(open_app):
    app = open_app(district="Patna", tour_story=2).button(key="tour_end").click().run()
    assert "2 of 6" not in app.words
    assert "Wheat in Patna" in app.words
