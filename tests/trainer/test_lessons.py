"""Lessons through the API, taken by a client that knows no rules."""

import re

import pytest

from bura.v1 import game_pb2
from bura_client.notation import move_text
from tests.support.playing import refused

pytestmark = pytest.mark.extended

TOPICS = [
    "first-hand",
    "values",
    "leading-several",
    "beating-and-throwing",
    "counting",
    "bura-and-malyutka",
    "last-round",
    "accept-sum",
    "feeding-a-partner",
]


@pytest.fixture
async def trainer(services, guests):
    return (await guests(services, 1))[0].trainer


@pytest.mark.parametrize("language", ["en", "ka-GE"])
@pytest.mark.parametrize("lesson_id", TOPICS)
async def test_a_lesson_can_be_played_to_its_end(trainer, lesson_id, language):
    trainer.language = language
    lesson, table = await trainer.lesson(lesson_id), None
    assert 2 < lesson.step_count == len(lesson.steps)
    for number, step in enumerate(lesson.steps):
        assert bool(step.choices) != bool(step.view.legal_moves)
        if not step.new_deal:
            assert (step.view.cards, step.view.tricks) == (table.cards, table.tricks)
        tries = step.view.legal_moves or range(len(step.choices))
        answers = [await trainer.answer(lesson_id, number, each) for each in tries]
        [right] = [each for each in answers if each.correct]
        assert len(answers) > 1
        assert not any(each.events for each in answers if each is not right)
        for text in (step.text, *(each.text for each in answers)):
            assert bool(re.search("[ა-ჰ]", text)) == (language != "en")
        table = right.events[-1].view if right.events else step.view


async def test_the_list_is_in_order_and_an_unknown_language_gets_english(trainer):
    trainer.language = "kab"
    lessons = await trainer.lessons()
    assert [each.id for each in lessons] == TOPICS
    assert [each.next_lesson_id for each in lessons] == [*TOPICS[1:], ""]
    assert (lessons[0].title, len(lessons[0].steps)) == ("Your first hand", 0)


async def test_an_illegal_try_is_explained_and_a_reply_hides_its_throw(trainer):
    wrong = await trainer.answer("leading-several", 0, "lead AS AH")
    assert (wrong.correct, wrong.broken_rule) == (False, "MIXED_SUITS")
    assert wrong.text == "A♠ A♥ are not of one suit, so they cannot be led together."
    own, reply = (await trainer.answer("leading-several", 0, "lead 10S AS")).events
    assert move_text(own.move_made.move) == "lead AS 10S"
    assert (move_text(reply.move_made.move), reply.move_made.move.unseen_count) == ("throw", 2)
    assert [len(draw.cards) for draw in reply.move_made.draws] == [2, 0]


@pytest.mark.parametrize(
    ("lesson_id", "step", "answer", "reason"),
    [
        ("poker", 0, 0, "LESSON_NOT_FOUND"),
        ("values", 4, 0, "LESSON_NOT_FOUND"),
        ("values", 0, 0, "MALFORMED_REQUEST"),
        ("values", 1, 3, "MALFORMED_REQUEST"),
        ("values", 1, "fold", "MALFORMED_REQUEST"),
        ("values", 0, game_pb2.Move(), "MALFORMED_MOVE"),
        ("values", 0, "beat 10H 10H", "MALFORMED_MOVE"),
    ],
)
async def test_a_bad_answer_is_refused(trainer, lesson_id, step, answer, reason):
    with refused(reason):
        await trainer.answer(lesson_id, step, answer)
