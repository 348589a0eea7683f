"""bura.v1.LessonService."""

from bura.v1 import lesson_pb2 as api
from bura_coach.fair_play import FairPlay
from bura_coach.trainer.api.events import event_to
from bura_coach.trainer.api.requests import move_of
from bura_coach.trainer.lessons.course import LESSONS
from bura_coach.trainer.lessons.lesson import (
    LEARNER,
    Lesson,
    Play,
    Question,
    Step,
    Verdict,
    prompt_of,
)
from bura_rules.match import Match
from bura_rules.record import Origin
from bura_rules.view import view_of
from bura_serving.calls.rpc import Call
from bura_serving.refusals import Reason, Refused
from bura_wire.cards import move_to_proto
from bura_wire.views import view_to_proto

_NEXT_LESSON = dict(zip(LESSONS, [*list(LESSONS)[1:], ""], strict=True))


class LessonServicer:
    def __init__(self, fair_play: FairPlay) -> None:
        self._fair_play = fair_play
        self._positions = {lesson.id: lesson.positions() for lesson in LESSONS.values()}

    async def ListLessons(
        self, request: api.ListLessonsRequest, call: Call
    ) -> api.ListLessonsResponse:
        lessons = [_outline(lesson, request.language) for lesson in LESSONS.values()]
        return api.ListLessonsResponse(lessons=lessons)

    async def GetLesson(self, request: api.GetLessonRequest, call: Call) -> api.GetLessonResponse:
        lesson = _lesson(request.lesson_id)
        await self._fair_play.check(call.caller.id)
        message = _outline(lesson, request.language)
        for step, match in zip(lesson.steps, self._positions[lesson.id], strict=True):
            message.steps.append(_step_message(step, match, request.language))
        return api.GetLessonResponse(lesson=message)

    async def AnswerLessonStep(
        self, request: api.AnswerLessonStepRequest, call: Call
    ) -> api.AnswerLessonStepResponse:
        lesson = _lesson(request.lesson_id)
        if request.step >= len(lesson.steps):
            sentence = f"That lesson has steps 0 to {len(lesson.steps) - 1}."
            raise Refused(Reason.LESSON_NOT_FOUND, sentence)
        await self._fair_play.check(call.caller.id)
        step, match = lesson.steps[request.step], self._positions[lesson.id][request.step]
        verdict = _judged(step, match, request)
        return api.AnswerLessonStepResponse(
            correct=verdict.is_correct,
            text=verdict.text.say(request.language),
            events=[
                event_to(view_of(state, LEARNER), Origin.COMPUTER if index else Origin.PLAYER)
                for index, state in enumerate(verdict.states)
            ],
            broken_rule=verdict.offence.name if verdict.offence else "",
        )


def _lesson(lesson_id: str) -> Lesson:
    if lesson_id not in LESSONS:
        raise Refused(Reason.LESSON_NOT_FOUND, f"The lessons are {', '.join(LESSONS)}.")
    return LESSONS[lesson_id]


def _judged(step: Step, match: Match, request: api.AnswerLessonStepRequest) -> Verdict:
    if isinstance(step, Play):
        if not request.HasField("move"):
            raise Refused(Reason.MALFORMED_REQUEST, "That step asks for a move.")
        return step.judge(match, move_of(request.move, LEARNER))
    if not request.HasField("choice") or request.choice >= len(step.choices):
        sentence = f"That step asks for a choice from 0 to {len(step.choices) - 1}."
        raise Refused(Reason.MALFORMED_REQUEST, sentence)
    return step.judge(request.choice)


def _outline(lesson: Lesson, language: str) -> api.Lesson:
    return api.Lesson(
        id=lesson.id,
        title=lesson.title.say(language),
        summary=lesson.summary.say(language),
        step_count=len(lesson.steps),
        next_lesson_id=_NEXT_LESSON[lesson.id],
    )


def _step_message(step: Step, match: Match, language: str) -> api.LessonStep:
    view = view_to_proto(view_of(match, LEARNER))
    text = prompt_of(step).say(language)
    message = api.LessonStep(text=text, view=view, new_deal=bool(step.deal))
    if isinstance(step, Question):
        message.view.ClearField("legal_moves")
        message.choices.extend(label.say(language) for label in step.labels)
        message.hide_points = step.hides_points
    elif step.is_guided:
        message.guide.CopyFrom(move_to_proto(step.moves[0]))
    return message
