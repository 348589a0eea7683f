import pytest

from bura.v1 import coach_pb2 as api
from bura_terminal.coach_panel import outlook


@pytest.mark.parametrize(
    ("fields", "text"),
    [
        ({"win_chance": 0.998, "uncertainty": 0.002}, ">99% to win (±1)"),
        ({"win_chance": 0.002, "uncertainty": 0.002}, "<1% to win (±1)"),
        ({"win_chance": 0.62, "uncertainty": 0.03}, "62% to win (±3)"),
        ({"win_chance": 1, "certainty": api.CERTAINTY_PROVED}, "100% to win"),
        ({"win_chance": 0.5, "draw_chance": 1, "certainty": api.CERTAINTY_PROVED}, "a draw"),
        ({"certainty": api.CERTAINTY_PROVED_WITH_BEST_PLAY}, "lost with best play"),
    ],
)
def test_a_figure_shows_how_sure_it_is(fields, text):
    assert outlook(api.Advice(**fields)) == text
