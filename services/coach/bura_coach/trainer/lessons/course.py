"""Every lesson, in the order to take them."""

from bura_coach.trainer.lessons.first_lessons import ANSWERING, LEADING, VALUES
from bura_coach.trainer.lessons.table_lessons import ACCEPTING, FEEDING
from bura_coach.trainer.lessons.winning_lessons import BURA_AND_MALYUTKA, COUNTING, LAST_ROUND

_IN_ORDER = VALUES, LEADING, ANSWERING, COUNTING, BURA_AND_MALYUTKA, LAST_ROUND, ACCEPTING, FEEDING

LESSONS = {lesson.id: lesson for lesson in _IN_ORDER}
