"""Every lesson, read from `data/`, in the order of the files' names.

A file has an `id` and its `[[steps]]`. The learner is seat 0, and moves are written as in a record.
Each step has a `name`, and is one of two kinds:

- A move to find has `moves`, which are the learner's and then the replies, and `wrong`, the wrong
  moves that have a text. Each of those is a verb, or a whole move such as "lead AD 10D". With
  `is_guided`, the right move is pointed at.
- A question has the names of its `choices` and the right `answer`. `hides_points` hides the piles'.

A step's `deal` has the arguments of `_set_deal`. Without one, it goes on from the step before.

The words are in each language's lessons.json, under the id: `title`, `summary` and `steps.NAME`. A
step has its `text`. A move to find also has `right` and `wrong.KEY`, such as `wrong.lead-AD-10D`,
which may use {cards} and {points}. A question has `choices.NAME.label` and `choices.NAME.why`.
"""

import tomllib
from pathlib import Path
from typing import Any

from bura_coach.trainer.lessons.lesson import LEARNER, Lesson, Play, Question, Step, states_after
from bura_rules.deal import Deal
from bura_rules.match import Match
from bura_rules.notation import parse_card, parse_move
from bura_rules.variants import VARIANTS, Rules


def _lesson_in(file: Path) -> Lesson:
    written = tomllib.loads(file.read_text("utf-8"))
    steps = (_step(written["id"], **step) for step in written["steps"])
    return Lesson(written["id"], tuple(steps))


def _step(lesson_id: str, name: str, deal: dict[str, Any] | None = None, **task: Any) -> Step:
    text_id, match = f"lessons.{lesson_id}.steps.{name}", _set_deal(**deal) if deal else None
    if "choices" in task:
        return Question(text_id, deal=match, **task)
    return Play(text_id, [*map(parse_move, task.pop("moves"))], deal=match, **task)


def _set_deal(
    variant: str,
    hands: list[str],
    trump: str,
    stock: str = "",
    moves: list[str] | None = None,
    raises: bool = False,
) -> Match:
    """`stock` is its top, and the cards not named lie under that."""
    rules = Rules(VARIANTS[variant], raises=raises)
    held = tuple(frozenset(map(parse_card, hand.split())) for hand in hands)
    top, face_up = list(map(parse_card, stock.split())), parse_card(trump)
    rest = sorted(rules.deck.difference(*held, top, [face_up]))
    played = [*map(parse_move, moves or ())]
    leader = played[0].seat if played else LEARNER
    dealt = Match(rules).deal(Deal(leader, held, (*top, *rest, face_up)))
    return [dealt, *states_after(dealt, played)][-1]


_FILES = sorted(Path(__file__).with_name("data").glob("*.toml"))

LESSONS = {lesson.id: lesson for lesson in map(_lesson_in, _FILES)}
