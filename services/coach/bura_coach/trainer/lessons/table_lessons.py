"""Answering a call, and playing with a partner."""

from bura_coach.trainer.language import Text
from bura_coach.trainer.lessons.lesson import Lesson, Play, Question, set_deal
from bura_rules.variants import THREE_CARD, TWO_VS_TWO, Rules

_WITH_RAISES, _PAIRS = Rules(THREE_CARD), Rules(TWO_VS_TWO, raises=False)

ACCEPTING = Lesson(
    "accept-sum",
    Text("The accept sum", "მივიღოთ თუ დავთმოთ"),
    Text(
        "How little chance it takes to accept a raise.",
        "რა მცირე შანსიც კმარა აწეული ფასის მისაღებად.",
    ),
    (
        Question(
            Text(
                "Your opponent calls davi, to play this hand for 2 points. Fold, and you lose 1. "
                "Accept, and you win or lose 2. How often must you win for accepting to be as "
                "good as folding?",
                "მეტოქე დავის ამბობს: უნდა, რომ დარიგება 2 ქულად ითამაშოთ. თუ დათმობთ, აგებთ 1 "
                "ქულას. თუ მიიღებთ, იგებთ ან აგებთ 2-ს. რა შანსით უნდა იგებდეთ, რომ მიღება "
                "დათმობას გაუტოლდეს?",
            ),
            {
                "25%": Text(
                    "Yes. In 4 such hands, folding loses 4 points. Accepting wins 2 once and "
                    "loses 2 three times, which is the same.",
                    "სწორია. 4 ასეთ დარიგებაში დათმობით 4 ქულას აგებთ. მიღებით ერთხელ იგებთ 2-ს "
                    "და სამჯერ აგებთ 2-ს, რაც იგივეა.",
                ),
                "50%": Text(
                    "At that chance accepting loses nothing, and folding loses 1. Less will do.",
                    "ამ შანსით მიღებისას არაფერს აგებთ, დათმობით კი აგებთ 1 ქულას. ნაკლებიც კმარა.",
                ),
                "75%": Text(
                    "With that chance you would be the one to raise. Folding is not free.",
                    "ასეთი შანსით ფასს თავად ასწევდით. დათმობა უფასო არ არის.",
                ),
            },
            answer=0,
            deal=set_deal(
                _WITH_RAISES,
                ["AS KC QC", "10S QS 10D"],
                "JS",
                "JD QD QH AC",
                "0 lead KC QC; 1 raise",
            ),
        ),
        Play(
            Text(
                "They may well beat your lead, but you still hold the ace of trumps. The coach "
                "gives you about 40%. Answer the call.",
                "ჩამოსვლას ალბათ გაგიჭრიან, მაგრამ კოზირის ტუზი ისევ თქვენ გაქვთ. მწვრთნელი "
                "დაახლოებით 40% შანსს გაძლევთ. უპასუხეთ ძახილს.",
            ),
            "0 accept",
            Text(
                "Yes. You are behind, but well above 25%.",
                "სწორია. ჩამორჩებით, მაგრამ შანსი 25%-ზე ბევრად მეტია.",
            ),
            {
                "fold": Text(
                    "That loses 1 for certain. At 40%, accepting loses only 0.4 on average.",
                    "ასე ნამდვილად აგებთ 1 ქულას. 40% შანსით მიღებისას საშუალოდ მხოლოდ 0.4-ს "
                    "აგებთ.",
                ),
                "raise": Text(
                    "You lose this hand more often than you win it, so a higher stake costs you.",
                    "ამ დარიგებას უფრო ხშირად აგებთ, ვიდრე იგებთ, ამიტომ მაღალი ფასი გაზარალებთ.",
                ),
            },
        ),
        Play(
            Text(
                "Davi again. This time your opponent has 27 points already, and the lead, and "
                "you have no trump. The coach gives you about 5%.",
                "ისევ დავი. ამჯერად მეტოქეს უკვე 27 ქულა აქვს და ის ჩამოდის, თქვენ კი კოზირი არ "
                "გაქვთ. მწვრთნელი დაახლოებით 5% შანსს გაძლევთ.",
            ),
            "0 fold",
            Text(
                "Yes. Far under 25%, so pay 1 and deal again.",
                "სწორია. შანსი 25%-ზე ბევრად ნაკლებია: დათმეთ 1 ქულა და თავიდან დაარიგეთ.",
            ),
            {
                "accept": Text(
                    "At 5%, accepting loses 1.8 on average, and folding only 1.",
                    "5% შანსით მიღებისას საშუალოდ 1.8 ქულას აგებთ, დათმობით კი მხოლოდ 1-ს.",
                ),
                "raise": Text(
                    "With 27 points they will not fold, and you would lose 3.",
                    "27 ქულით მეტოქე არ დათმობს და 3 ქულას წააგებთ.",
                ),
            },
            set_deal(
                _WITH_RAISES,
                ["KS QH QD", "JH AD 10D"],
                "10H",
                "AH QS 10S KD",
                "1 lead AD 10D; 0 throw QH QD; 1 raise",
            ),
        ),
        Question(
            Text(
                "The next call is se: fold and lose 2, or play for 3. Does accepting take more "
                "chance than at davi, or less?",
                "შემდეგი ძახილია სე: ან თმობთ და აგებთ 2 ქულას, ან 3-ზე თამაშობთ. მისაღებად "
                "დავიზე მეტი შანსია საჭირო თუ ნაკლები?",
            ),
            {
                Text("More", "მეტი"): Text(
                    "Accepting still risks only 1 more than folding, and now a win is 5 better.",
                    "მიღებით ისევ მხოლოდ 1 ქულით მეტს რისკავთ, მოგება კი ახლა 5 ქულით სჯობს.",
                ),
                Text("Less", "ნაკლები"): Text(
                    "Yes: about 17%. It is always 1 in twice the new stake.",
                    "სწორია: დაახლოებით 17%. ყოველთვის 1 იყოფა გაორმაგებულ ახალ ფასზე.",
                ),
            },
            answer=1,
        ),
    ),
)

FEEDING = Lesson(
    "feeding-a-partner",
    Text("Feeding a partner", "მეწყვილისთვის ქულების მიმატება"),
    Text(
        "In two against two, throw points when your side is taking the trick.",
        "წყვილებში ქულები მაშინ გაატანეთ, როცა ხელს თქვენი მხარე იღებს.",
    ),
    (
        Play(
            Text(
                "Your partner sits opposite, and you share one pile. The A♥ is your "
                "partner's, and you play last. Clubs are trumps. Make the most of it.",
                "მეწყვილე თქვენს პირდაპირ ზის და ქულები საერთო გაქვთ. მისი A♥ იგებს, თქვენ კი "
                "ბოლო თამაშობთ. კოზირი ჯვარია. გამოიყენეთ ეს შესაძლებლობა.",
            ),
            "0 throw 10S",
            Text(
                "Yes. Your ten is safely home, in a trick of 25 points.",
                "სწორია. თქვენი ათიანი უკვე დაცულია, ხელში კი 25 ქულაა.",
            ),
            {
                "beat": Text(
                    "The trick is your side's already. That spends a trump on your own partner.",
                    "ხელი ისედაც თქვენი მხარისაა. ასე კოზირს საკუთარ მეწყვილეზე ხარჯავთ.",
                ),
                "throw": Text(
                    "The {cards} adds no points. Nobody can take this trick away, so it is the "
                    "safest place for a ten.",
                    "{cards} ქულას არ უმატებს. ამ ხელს ვეღარავინ წაგართმევთ, ამიტომ ათიანისთვის "
                    "ყველაზე უსაფრთხო ადგილია.",
                ),
            },
            set_deal(
                _PAIRS,
                ["10S 6H 8D 7D 8C", "QS KH JD 9D KC", "9S AH KD 6D JC", "6S 8S QH 10D AD"],
                "7C",
                "7S 9H JS 8H",
                "1 lead KH; 2 beat AH; 3 throw 6S",
            ),
        ),
        Play(
            Text(
                "Look before you feed. Your partner beat the lead, but then an opponent beat "
                "your partner. You play last again.",
                "სანამ ქულას გაატანთ, დააკვირდით. მეწყვილემ გაჭრა, მაგრამ მერე მას მეტოქემ "
                "გაუჭრა. ისევ ბოლო თამაშობთ.",
            ),
            "0 throw 7S",
            Text(
                "Yes. The trick is theirs, so it gets nothing from you.",
                "სწორია. ხელი მეტოქისაა, ამიტომ თქვენგან არაფერს იღებს.",
            ),
            {
                "throw": Text(
                    "An opponent's A♥ is winning, so the {cards} would give them {points} points.",
                    "მეტოქის A♥ იგებს, ამიტომ {cards} მათ {points} ქულას აჩუქებდა.",
                )
            },
            set_deal(
                _PAIRS,
                ["10S KS 7S AD KD", "QS 9H JD 9D KC", "9S KH 8D 6D JC", "6S 8S AH 10D 8C"],
                "7C",
                "6H 7D JS 8H",
                "1 lead 9H; 2 beat KH; 3 beat AH",
            ),
        ),
        Play(
            Text(
                "Your partner led the ace of trumps, the A♣. One opponent has still to play "
                "after you. Is it safe to feed?",
                "მეწყვილე კოზირის ტუზით ჩამოვიდა: A♣. თქვენ შემდეგ კიდევ ერთი მეტოქე თამაშობს. "
                "ქულის გატანება უსაფრთხოა?",
            ),
            "0 throw 10D; 1 throw 9H",
            Text(
                "Yes. No card beats that ace, so only a bura or a malyutka could spoil it. Under "
                "a lower card, wait until you play last.",
                "სწორია. ამ ტუზს არც ერთი კარტი არ ჭრის, ხელს მხოლოდ ბურა ან მალიუტკა თუ "
                "შეგიშლით. უფრო დაბალ კარტზე ქულა მაშინ გაატანეთ, როცა ბოლო თამაშობთ.",
            ),
            {
                "throw": Text(
                    "Too careful: no card can beat the A♣. Your ten will not find a safer trick.",
                    "ზედმეტი სიფრთხილეა: A♣-ს ვერც ერთი კარტი ვერ გაჭრის. ათიანს უფრო უსაფრთხო "
                    "ხელი არ შეხვდება.",
                )
            },
            set_deal(
                _PAIRS,
                ["9S 7S JH 8H 10D", "QS 9H JD KD KC", "KS KH 8D 6D AC", "6S 8S AH 9D 8C"],
                "7C",
                "6H 7D JS 7H",
                "2 lead AC; 3 throw 6S",
            ),
        ),
    ),
)
