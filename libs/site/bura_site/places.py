"""Where each text appears, for a reviewer who reads no code."""

_PLACES = {
    "account": "The Sign in page",
    "account.providers": "Signing in with another service's account",
    "account.recovery": "The Sign in page: recovery codes",
    "advice": "The coach's panel at the table, and reviews",
    "advice.learn": "The lobby's invitation to the lessons",
    "coach": "The coach: how a chance is written",
    "coach.brokenRules": "Lessons: why a move is against the rules",
    "comparisons": "The coach: a sentence, or a clause of one, on why one move beats another",
    "documents": "Link previews, the host's own pages, and the offline page",
    "endings": "The table and the lists of matches: why a match ended",
    "game": "Everywhere: cards, variants, moves, calls and dates",
    "house": "The House rules dialog, and wherever a match's rules are listed",
    "how": "The page How Bura works",
    "lessons": "Learn: the lessons",
    "pages": "The lobby, invitations, and the lists of matches and players",
    "pages.titles": "The top bar's menu",
    "pages.languageName": "The top bar: this language's own name",
    "pages.ways": "The lobby: the three ways to start a match",
    "puzzles": "Learn: the puzzles",
    "reasons": "The coach: why a move is good",
    "refusals": "Any page: why the server refused something",
    "site": "The choice of language, the footer, and the dialog with the host's terms",
    "social": "Notices, challenges, open tables and the Players page",
    "table": "The table, during and after a match",
    "table.phrases": "The table's chat: quick phrases",
    "tournaments": "The Tournaments pages, and a tournament's table",
    "trainer": "Learn: the pages around lessons, puzzles, replays and reviews",
    "trainer.progress": "Learn: the Progress page",
    "trainer.realCards": "Learn: advice for real cards",
}


def place_of(text_id: str) -> str:
    groups = (group for group in _PLACES if f"{text_id}.".startswith(f"{group}."))
    return _PLACES.get(max(groups, key=len, default=""), "The web table")
