"""bura arena."""

from tests.cli.output import lines_of
from tests.support.processes import bura


def test_the_arena_takes_anyones_function_and_plays_each_deal_from_both_sides(tmp_path):
    (tmp_path / "mine.py").write_text(
        "def first(view):\n    return str(view.hand.legal_moves[0])\n\n"
        "def cheat(view):\n    return f'{view.seat} fold'\n"
    )
    (even,) = lines_of(
        bura("arena", "mine:first", "mine:first", "--deals", 50, "--json", cwd=tmp_path)
    )
    assert (even["win_rate"], even["deals"]) == (0.5, 50)
    assert even["interval"][0] < 0.5 < even["interval"][1]
    assert "illegal move" in bura("arena", "mine:cheat", "greedy", cwd=tmp_path).stderr
    assert "is not a player" in bura("arena", "best", "greedy").stderr


def test_the_arena_plays_by_house_rules(tmp_path):
    (tmp_path / "mine.py").write_text(
        "def first(view):\n"
        "    assert view.rules.target == 2 and view.rules.house.deck == 36\n"
        "    return view.hand.legal_moves[0]\n"
    )
    terms = ("--matches", "--target", 2, "--house", "deck=36", "--deals", 3)
    result = bura("arena", "mine:first", "greedy", *terms, cwd=tmp_path)
    assert "6 three-card matches to 2 (house rules: deck=36) against greedy" in result.stdout
