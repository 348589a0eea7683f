"""The ideas that puzzles share, and which one a best move shows."""

from enum import Enum

from bura_coach.engine.reasons import ReasonCode
from bura_coach.trainer.language import Text
from bura_coach.trainer.puzzles.ranking import Choice
from bura_rules.cards import points_of
from bura_rules.moves import Verb
from bura_rules.stakes import chance_needed_to_accept
from bura_rules.variants import side_of
from bura_rules.view import View

TEMPTING_CHANCE_OF_31 = 0.2


class Theme(Enum):
    LEAD_SEVERAL = "lead-several"
    LEAD_TRUMP = "lead-trump"
    SINGLE_LEAD = "single-lead"
    TAKE_THE_TRICK = "take-the-trick"
    LET_IT_GO = "let-it-go"
    WHAT_TO_THROW = "what-to-throw"
    FEED_PARTNER = "feed-partner"
    MALYUTKA = "malyutka"
    BURA = "bura"
    LAST_ROUND = "last-round"
    ENDGAME = "endgame"
    DECLARE = "declare"
    TOO_SOON = "too-soon"
    ACCEPT = "accept"
    FOLD = "fold"
    RAISE = "raise"
    HOLD_THE_CALL = "hold-the-call"
    THE_SCORE = "the-score"


WORDS: dict[Theme, tuple[Text, Text]] = {
    Theme.LEAD_SEVERAL: (
        Text("Leading several", "რამდენიმე კარტით ჩამოსვლა"),
        Text(
            "Cards led together must all be covered, and draw as many out of the other hand.",
            "ერთად ჩამოსული კარტებიდან ყველა უნდა გაიჭრას, მეტოქე კი იმდენივეს ელევა.",
        ),
    ),
    Theme.LEAD_TRUMP: (
        Text("Leading a trump", "კოზირით ჩამოსვლა"),
        Text(
            "Only a higher trump takes a trump, and the other side must give a card for it.",
            "კოზირს მხოლოდ უფროსი კოზირი ჭრის, მეტოქეს კი კარტის დადება მაინც უწევს.",
        ),
    ),
    Theme.SINGLE_LEAD: (
        Text("The right single card", "ერთი სწორი კარტი"),
        Text(
            "Weigh what a lead can win against what it leaves in your hand.",
            "აწონეთ, რას მოიგებთ ჩამოსვლით და რა კარტები დაგრჩებათ.",
        ),
    ),
    Theme.TAKE_THE_TRICK: (
        Text("Taking the trick", "ხელის წაღება"),
        Text(
            "Beat with the cards that bring most home and that you will miss least.",
            "გაჭერით იმ კარტებით, რომლებიც მეტს მოგიტანთ და ნაკლებად დაგაკლდებათ.",
        ),
    ),
    Theme.LET_IT_GO: (
        Text("Letting it go", "ხელის დათმობა"),
        Text(
            "You may throw even when you can beat. Some tricks cost more than they bring.",
            "გატანება მაშინაც შეიძლება, როცა ჭრით. ზოგი ხელი იმაზე ძვირი ჯდება, ვიდრე ღირს.",
        ),
    ),
    Theme.WHAT_TO_THROW: (
        Text("What to throw", "რა გავატანოთ"),
        Text(
            "When you cannot beat, what you keep matters as much as the points that you give.",
            "როცა ვერ ჭრით, დატოვებული კარტები გატანებულ ქულებზე ნაკლებად მნიშვნელოვანი არ არის.",
        ),
    ),
    Theme.FEED_PARTNER: (
        Text("Feeding a partner", "მეწყვილისთვის ქულების მიმატება"),
        Text(
            "Points thrown on a trick that your partner takes are your side's.",
            "მეწყვილის წაღებულ ხელზე გატანებული ქულები თქვენს მხარეს ეთვლება.",
        ),
    ),
    Theme.MALYUTKA: (
        Text("Malyutka", "მალიუტკა"),
        Text(
            "A full hand of one suit takes the trick over, and must be covered whole.",
            "როცა ყველა კარტი ერთი ფერისაა, ისინი ახალ ჩამოსვლად იდება და მთლიანად უნდა გაიჭრას.",
        ),
    ),
    Theme.BURA: (
        Text("Bura", "ბურა"),
        Text("A bura wins the hand at once.", "ბურა დარიგებას მაშინვე იგებს."),
    ),
    Theme.LAST_ROUND: (
        Text("The stock's last round", "დასტის ბოლო წრე"),
        Text(
            "This trick empties the stock, so it also decides who draws the face-up trump.",
            "ამ ხელით დასტა იცლება, ამიტომ ისიც წყდება, ვინ აიღებს ღია კოზირს.",
        ),
    ),
    Theme.ENDGAME: (
        Text("The ending", "დაბოლოება"),
        Text(
            "The stock is gone. Count the points, and work out which cards are still to come.",
            "დასტა დაიცალა. დაითვალეთ ქულები და გამოიანგარიშეთ, რომელი კარტებია დარჩენილი.",
        ),
    ),
    Theme.DECLARE: (
        Text("Declaring in time", "დროული „ვარ“"),
        Text(
            "Count what the face-down cards must add. Waiting lets the other side get there first.",
            "დაითვალეთ, რას დაამატებს დახურული კარტები. თუ მოიცდით, მეტოქემ შეიძლება დაგასწროთ.",
        ),
    ),
    Theme.TOO_SOON: (
        Text("Too soon to declare", "„ვარ“ ჯერ ადრეა"),
        Text(
            "A declaration that falls short loses the hand. Playing on can be the better chance.",
            "თუ 31 არ შეგროვდა, „ვარ“ დარიგებას აგებს. ზოგჯერ გაგრძელება მეტ შანსს იძლევა.",
        ),
    ),
    Theme.ACCEPT: (
        Text("Accepting a call", "ძახილის მიღება"),
        Text(
            "A fold loses for certain, so well under an even chance is enough to play on.",
            "დათმობით ნამდვილად აგებთ, ამიტომ გასაგრძელებლად ნახევარზე ბევრად ნაკლები შანსიც "
            "კმარა.",
        ),
    ),
    Theme.FOLD: (
        Text("Folding in time", "დროული დათმობა"),
        Text(
            "With too little chance, losing the old stake is cheaper than playing for the new one.",
            "როცა შანსი მცირეა, ძველი ფასის წაგება ახალ ფასზე თამაშს სჯობს.",
        ),
    ),
    Theme.RAISE: (
        Text("Raising", "ფასის აწევა"),
        Text(
            "Raise when one more on the stake gains more than it risks.",
            "ფასი მაშინ ასწიეთ, როცა ამით მეტს იგებთ, ვიდრე რისკავთ.",
        ),
    ),
    Theme.HOLD_THE_CALL: (
        Text("Holding the call", "აწევისგან თავის შეკავება"),
        Text(
            "A raise adds to a loss too, and hands the next call to the other side.",
            "აწევა წაგებასაც ზრდის და შემდეგი აწევის უფლებას მეტოქეს აძლევს.",
        ),
    ),
    Theme.THE_SCORE: (
        Text("Playing the score", "ანგარიშზე თამაში"),
        Text(
            "Points past the target are worth nothing, so the match score can overrule the "
            "plain sum.",
            "მოსაგებ ქულას ზემოთ ქულები არაფერს იძლევა, ამიტომ მატჩის ანგარიში ზოგჯერ უბრალო "
            "გამოთვლაზე მნიშვნელოვანია.",
        ),
    ),
}
"""A title and a description."""


def theme_of(view: View, choices: list[Choice]) -> Theme:
    """Given every legal move, the best first."""
    assert view.hand is not None
    best, hand = choices[0], view.hand
    verb, chances = best.move.verb, {each.move.verb: each.win_chance for each in choices}
    if hand.stakes.unanswered:
        return _theme_of_answer(best, chances[Verb.ACCEPT], hand.stakes.called)
    if Verb.RAISE in chances:
        return Theme.RAISE if verb is Verb.RAISE else Theme.HOLD_THE_CALL
    if verb in (Verb.BURA, Verb.DECLARE, Verb.MALYUTKA):
        return Theme[verb.name]
    if chances.get(Verb.DECLARE, 0) >= TEMPTING_CHANCE_OF_31:
        return Theme.TOO_SOON
    return _theme_of_cards(view, best, can_beat=Verb.BEAT in chances)


def _theme_of_answer(best: Choice, chance: float, called: int) -> Theme:
    verb = best.move.verb
    if verb is Verb.RAISE:
        return Theme.RAISE if best.reason.code is ReasonCode.WORTH_RAISING else Theme.THE_SCORE
    is_plain = (verb is Verb.ACCEPT) == (chance >= chance_needed_to_accept(called))
    return Theme[verb.name] if is_plain else Theme.THE_SCORE


def _theme_of_cards(view: View, best: Choice, can_beat: bool) -> Theme:
    assert view.hand is not None
    hand, (seat, verb, cards) = view.hand, best.move
    if verb is Verb.THROW and side_of(hand.trick.winner) == side_of(seat) and points_of(cards) > 4:
        return Theme.FEED_PARTNER
    if not hand.stock_size:
        return Theme.ENDGAME
    if hand.stock_size <= len(cards) * view.rules.variant.seats:
        return Theme.LAST_ROUND
    if verb is Verb.BEAT:
        return Theme.TAKE_THE_TRICK
    if verb is Verb.THROW:
        return Theme.LET_IT_GO if can_beat else Theme.WHAT_TO_THROW
    if len(cards) > 1:
        return Theme.LEAD_SEVERAL
    return Theme.LEAD_TRUMP if min(cards).suit is hand.trump_card.suit else Theme.SINGLE_LEAD
