"""Why a move is against the rules, for someone who is learning them."""

from bura_coach.trainer.language import Text
from bura_rules.cards import pretty
from bura_rules.errors import Offence
from bura_rules.match import Match
from bura_rules.moves import Move

_NOT_NOW = Text("It is not your turn.", "ახლა თქვენი სვლა არ არის.")

SENTENCES = {
    Offence.MATCH_OVER: _NOT_NOW,
    Offence.HAND_OVER: _NOT_NOW,
    Offence.NOT_YOUR_TURN: _NOT_NOW,
    Offence.CALL_UNANSWERED: Text(
        "Answer the call first: accept, fold or raise.",
        "ჯერ ძახილს უპასუხეთ: მიიღეთ, დათმეთ ან ფასი კიდევ ასწიეთ.",
    ),
    Offence.NO_CALL: Text(
        "Nobody has raised, so there is nothing to accept or fold to.",
        "ფასი არავის აუწევია, ამიტომ მისაღები ან დასათმობი არაფერია.",
    ),
    Offence.CANNOT_RAISE: Text(
        "This lesson is played without raises.", "ეს გაკვეთილი დავის გარეშე ითამაშება."
    ),
    Offence.MUST_LEAD: Text(
        "Nothing has been led, so there is nothing to answer. It is your lead.",
        "ჯერ არავინ ჩამოსულა და საპასუხოც არაფერია. თქვენ ჩამოდიხართ.",
    ),
    Offence.MUST_ANSWER: Text(
        "Cards have been led already. Beat them, or throw.",
        "კარტები უკვე ჩამოსულია. გაჭერით ან გაატანეთ.",
    ),
    Offence.CARD_NOT_HELD: Text(
        "You can play only the cards in your hand.", "მხოლოდ საკუთარი კარტებით ითამაშებთ."
    ),
    Offence.WRONG_CARD_COUNT: Text(
        "An answer has as many cards as it faces. Here you must lay {size}.",
        "პასუხში იმდენივე კარტი უნდა იყოს, რამდენსაც პასუხობთ. აქ {size} უნდა დადოთ.",
    ),
    Offence.MIXED_SUITS: Text(
        "{cards} are not of one suit, so they cannot be led together.",
        "{cards} ერთი ფერისა არ არის, ამიტომ ერთად ვერ ჩამოხვალთ.",
    ),
    Offence.DOES_NOT_COVER: Text(
        "{cards} cannot beat {winning}. Each card needs a higher one of its own suit, or a trump "
        "({trump}) if it is not one itself.",
        "{cards} ვერ ჭრის: მაგიდაზეა {winning}. თითოეულ კარტს თავისი ფერის უფროსი კარტი სჭირდება, "
        "არაკოზირს კი კოზირიც ({trump}) ჭრის.",
    ),
    Offence.MUST_CALL_BURA: Text(
        "A full hand of trumps is more than that. Put it down as a bura.",
        "როცა ყველა კარტი კოზირია, ისინი ბურად იდება.",
    ),
    Offence.NOT_A_BURA: Text(
        "A bura is a full hand of trumps ({trump}), and yours is not.",
        "ბურაა, როცა ყველა კარტი კოზირია ({trump}). თქვენ ასე არ გაქვთ.",
    ),
    Offence.NOT_A_MALYUTKA: Text(
        "A malyutka is a full hand of one plain suit, put down over a lead, once in a trick.",
        "მალიუტკაა, როცა ყველა კარტი ერთი არაკოზირი ფერისაა. ის ჩამოსვლის პასუხად იდება, ერთ ხელში "
        "ერთხელ.",
    ),
    Offence.CANNOT_DECLARE: Text(
        "You may declare only in three-card, just after taking a trick.",
        "„ვარ“ მხოლოდ სამკარტა ბურაში ითქმის, ხელის წაღებისთანავე.",
    ),
}
_EMPTY_LEAD = Text("Lead at least one card.", "ჩამოდით ერთი კარტით მაინც.")


def explain(offence: Offence, match: Match, move: Move) -> Text:
    assert match.hand is not None
    trick = match.hand.trick
    if offence is Offence.WRONG_CARD_COUNT and not trick.plays:
        return _EMPTY_LEAD
    laid = trick.laid_by(move.seat)
    return SENTENCES[offence].filled(
        cards=pretty(move.cards | laid),
        winning=pretty(trick.winning),
        trump=match.hand.trump_card.suit.symbol,
        size=len(trick.winning) - len(laid),
    )
