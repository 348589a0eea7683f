"""What the lessons say is true of their deals, in both languages."""

import re
from fractions import Fraction
from itertools import combinations

import pytest

from bura_coach.engine.odds import odds_for
from bura_coach.trainer.lessons.broken_rules import explain
from bura_coach.trainer.lessons.course import LESSONS
from bura_coach.trainer.lessons.lesson import Play, prompt_of
from bura_coach.trainer.puzzles.ranking import rank
from bura_coach.trainer.puzzles.themes import Theme
from bura_rules.cards import DECK_POINTS, Rank, covers, points_of
from bura_rules.errors import Offence
from bura_rules.moves import VERBS_NAMING_CARDS, Move, Verb
from bura_rules.notation import parse_card, parse_move
from bura_rules.stakes import chance_needed_to_accept
from bura_rules.variants import DECLARING_POINTS
from bura_rules.view import view_of
from bura_words.catalogues import read_catalogues
from bura_words.message import Message

pytestmark = pytest.mark.extended

CARD = re.compile(r"(?:10|[AKQJ6-9])[♠♥♦♣]")
STEPS = {
    f"{lesson.id} {number}": (step, match)
    for lesson in LESSONS.values()
    for number, (step, match) in enumerate(zip(lesson.steps, lesson.positions(), strict=True))
}
PLAYS = [name for name, (step, _) in STEPS.items() if isinstance(step, Play)]
JACK = Rank.JACK.points
CATALOGUES = read_catalogues()


def cards(text):
    return frozenset(map(parse_card, text.split()))


def numbers_in(text):
    return set(map(float, re.findall(r"\d+(?:\.\d+)?", CARD.sub("", text))))


def ids_under(*prefixes):
    return {text_id for text_id in CATALOGUES["en"] if text_id.startswith(prefixes)}


def texts_of(step):
    """In English. A label that is only a number is a choice, not a statement."""
    texts = (CATALOGUES["en"][text_id] for text_id in ids_under(f"{step.text_id}."))
    return [text for text in texts if not is_a_number(text)]


def is_a_number(text):
    return re.fullmatch(r"\d+%?", text)


class Facts:
    """Figures of one step, from the rules and the coach."""

    def __init__(self, name):
        self.step, self.match = STEPS[name]
        self.hand = self.after = self.match.hand
        self.view = view_of(self.match, 0)
        if isinstance(self.step, Play):
            self.first = self.step.moves[0]
            self.last = self.step.judge(self.match, self.first).states[-1]
            self.after = self.last.hand
        self.taken = self.after.points[0] - self.hand.points[0]
        self.seen, self.hidden = self.view.hand.piles[0].points, self.view.hand.piles[0].unseen
        self.least = self.seen + JACK * self.hidden
        self.seen_after = view_of(self.match._replace(hand=self.after), 0).hand.piles[0].points

    def beaten(self, lead):
        hand = self.hand
        odds = odds_for(hand.rules.variant, hand.held[0], hand.trump_card, cards(lead))
        return round(100 * next(iter(odds.beaten.values())) / odds.total)

    @property
    def chance(self):
        """In percent, to the nearest 5."""
        return 5 * round(20 * max(each.win_chance for each in rank(self.view, 6).choices))

    @property
    def lost_by_accepting(self):
        return float(2 * (1 - 2 * Fraction(self.chance, 100)))


def needed(stake):
    return round(100 * chance_needed_to_accept(stake))


STATED = {
    "first-hand 2": lambda f: {f.taken},
    "first-hand 3": lambda f: {DECLARING_POINTS, f.hand.points[0] + parse_card("AS").points},
    "first-hand 4": lambda f: {DECLARING_POINTS},
    "values 0": lambda f: {each.points for each in Rank} - {0},
    "values 1": lambda f: {card.points for card in f.hand.pile(0)},
    "values 2": lambda f: {f.taken},
    "values 3": lambda f: {
        DECK_POINTS,
        DECK_POINTS / 2,
        points_of(card for card in f.hand.rules.deck if card.rank <= Rank.TEN),
    },
    "leading-several 0": lambda f: {f.seen_after, *map(f.beaten, ("AS 10S", "AS", "10S", "AH"))},
    "leading-several 2": lambda f: {f.taken, f.beaten("AD 10D KD"), f.beaten("AD 10D")},
    "beating-and-throwing 0": lambda f: {f.taken},
    "counting 0": lambda f: {f.seen, JACK},
    "counting 1": lambda f: {
        DECLARING_POINTS,
        f.least,
        DECLARING_POINTS - f.seen,
        *(f.least + card.points + JACK for card in f.hand.held[0] - f.first.cards),
    },
    "counting 2": lambda f: {f.seen, JACK * f.hidden},
    "counting 3": lambda f: {f.after.points[0], DECLARING_POINTS},
    "bura-and-malyutka 1": lambda f: {f.seen_after},
    "bura-and-malyutka 2": lambda f: {f.taken},
    "last-round 0": lambda f: {len(f.hand.stock)},
    "last-round 1": lambda f: {f.after.points[1] - f.hand.points[1]},
    "last-round 2": lambda f: {f.seen, f.seen + points_of(f.first.cards)},
    "accept-sum 0": lambda f: {f.hand.stakes.stake, f.hand.stakes.called, 100 / needed(2)},
    "accept-sum 1": lambda f: {f.chance, needed(2), f.hand.stakes.stake, f.lost_by_accepting},
    "accept-sum 2": lambda f: {
        f.view.hand.piles[1].points,
        f.chance,
        needed(2),
        f.hand.stakes.stake,
        f.hand.stakes.called + 1,
        f.lost_by_accepting,
    },
    "accept-sum 3": lambda f: {2, 3, 3 - 2, 3 + 2, needed(3)},
    "feeding-a-partner 0": lambda f: {f.taken},
}


def fewest_trumps_to_cover(facts):
    trump, lead = facts.hand.trump_card.suit, cards("AD 10D KD")
    others = combinations(facts.hand.rules.deck - facts.hand.held[0], 3)
    covering = (each for each in map(frozenset, others) if covers(each, lead, trump))
    return min(sum(card.suit is trump for card in each) for each in covering)


ANSWERS = {
    "values 1": lambda f: str(f.hand.points[0]),
    "values 3": lambda f: str(DECK_POINTS // 2 + 1),
    "leading-several 1": lambda f: str(fewest_trumps_to_cover(f)),
    "counting 0": lambda f: str(f.least),
    "counting 2": lambda f: str(f.least),
    "last-round 0": lambda f: "Whoever {} this trick".format(
        "takes" if f.hand.play(parse_move("0 beat AC")).trump_drawn_by == 0 else "loses"
    ),
    "accept-sum 0": lambda f: f"{needed(f.hand.stakes.called)}%",
    "accept-sum 3": lambda f: "Less" if needed(3) < needed(2) else "More",
}


@pytest.mark.parametrize("name", STEPS)
def test_every_number_stated_is_true_of_the_deal(name):
    facts = Facts(name)
    stated = {number for text in texts_of(facts.step) for number in numbers_in(text)}
    assert stated == (STATED[name](facts) if name in STATED else set())


@pytest.mark.parametrize("name", [name for name in STEPS if name not in PLAYS])
def test_a_questions_answer_is_true_of_the_deal(name):
    facts = Facts(name)
    label = facts.step.labels[facts.step.choices.index(facts.step.answer)]
    assert label.say("en") == ANSWERS[name](facts)


@pytest.mark.parametrize("name", STEPS)
def test_only_cards_that_the_learner_has_seen_are_named(name):
    step, match = STEPS[name]
    hand = view_of(match, 0).hand
    seen = hand.cards.union({hand.trump_card}, *(p.cards for p in hand.trick.plays))
    seen = seen.union(*(pile.cards for pile in hand.piles))
    assert {parse_card(card) for text in texts_of(step) for card in CARD.findall(text)} <= seen


def test_georgian_has_the_same_numbers_cards_and_blanks():
    for text_id in ids_under("lessons.", "coach.brokenRules.", "puzzles."):
        en, ka = CATALOGUES["en"][text_id], CATALOGUES["ka"][text_id]
        assert ka == en if is_a_number(en) else re.search("[ა-ჰ]", ka), en
        assert set(CARD.findall(en)) == set(CARD.findall(ka)), en
        assert Message(en, "en").names == Message(ka, "ka").names, en
        assert numbers_in(en) <= numbers_in(ka) <= numbers_in(en) | {DECLARING_POINTS}, en


@pytest.mark.parametrize("name", PLAYS)
def test_every_try_but_one_is_wrong_and_is_told_why(name):
    facts = Facts(name)
    held = [*facts.hand.held[0], facts.hand.trump_card]
    sets = [frozenset(each) for size in range(6) for each in combinations(held, size)]
    tries = [Move(0, verb, each) for verb in VERBS_NAMING_CARDS for each in sets]
    tries += [Move(0, verb) for verb in Verb if verb not in VERBS_NAMING_CARDS]
    used = {prompt_of(facts.step).id}
    for move in tries:
        verdict = facts.step.judge(facts.match, move)
        assert verdict.is_correct == (move == facts.first) == bool(verdict.states)
        assert (verdict.offence is None) == (move in facts.match.legal_moves())
        said = [verdict.text.say(language) for language in CATALOGUES]
        assert all(len(text) > 15 and "{" not in text for text in said), move
        assert not re.search(r"\b0 points", verdict.text.say("en")), move
        used |= {verdict.text.id} if verdict.offence is None else set()
    assert used - {"coach.followTheGuide"} == ids_under(f"{facts.step.text_id}.")


def test_the_catalogues_have_the_texts_of_every_lesson_question_offence_and_theme():
    texts = [text for each in LESSONS.values() for text in (each.title, each.summary)]
    texts += [text for theme in Theme for text in (theme.title, theme.description)]
    for step, match in STEPS.values():
        if isinstance(step, Play):
            texts += [explain(offence, match, step.moves[0]) for offence in Offence]
        else:
            texts += [prompt_of(step), *step.labels]
            texts += [step.judge(index).text for index in range(len(step.choices))]
    of_plays = ids_under(*(f"{STEPS[name][0].text_id}." for name in PLAYS))
    written = ids_under("lessons.", "coach.brokenRules.", "puzzles.themes.")
    assert {text.id for text in texts} == written - of_plays
    assert all(text.say(language) for text in texts for language in CATALOGUES)


@pytest.mark.parametrize("name", PLAYS)
def test_the_coach_agrees_with_the_move_that_is_taught(name):
    facts = Facts(name)
    lost = {each.move: each.given_away for each in rank(facts.view, 4).choices}
    assert lost[facts.first] < 0.02
