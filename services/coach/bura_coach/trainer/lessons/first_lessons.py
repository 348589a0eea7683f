"""The cards, leading and answering."""

from bura_coach.trainer.language import Text
from bura_coach.trainer.lessons.lesson import Lesson, Play, Question, set_deal
from bura_rules.variants import FIVE_CARD, THREE_CARD, Rules

_THREE, _FIVE = Rules(THREE_CARD, raises=False), Rules(FIVE_CARD, raises=False)

_THROW_LOSES = Text(
    "A throw never wins, whatever it is. Your opponent would take this trick, and you can beat it.",
    "გატანებული კარტი არასოდეს იგებს. ხელს მეტოქე წაიღებდა, თქვენ კი გაჭრა შეგიძლიათ.",
)

VALUES = Lesson(
    "values",
    Text("Values and trumps", "ქულები და კოზირი"),
    Text("What each card is worth, and which beats which.", "რა ღირს კარტები და რომელი რას ჭრის."),
    (
        Play(
            Text(
                "An ace is worth 11 points, a ten 10, a king 4, a queen 3 and a jack 2. The rest "
                "are worth nothing. They rank in that order too, and a card beats a lower one of "
                "its suit. Beat the K♥ with a heart.",
                "ტუზი 11 ქულაა, ათიანი 10, მეფე 4, დამა 3, ვალეტი 2. დანარჩენებს ქულა არ აქვს. "
                "უფროსობაც ასეთივეა: კარტი თავისი ფერის უმცროსს ჭრის. გაჭერით K♥ გულით.",
            ),
            "0 beat 10H",
            Text(
                "Yes: the ten ranks above the king, and only the ace is higher.",
                "სწორია: ათიანი მეფეზე უფროსია, მასზე მაღლა მხოლოდ ტუზია.",
            ),
            {
                "beat": Text(
                    "The 8♣ is a trump and does beat it, but it brings no points of its own, and "
                    "you will want it later. Use a heart.",
                    "8♣ კოზირია და ჭრის, მაგრამ ქულა არ მოაქვს და მერეც დაგჭირდებათ. გულით "
                    "გაჭერით.",
                ),
                "throw": _THROW_LOSES,
            },
            set_deal(_FIVE, ["AS 10H 9H 6D 8C", "QS 7S KH 10D JD"], "7C", "7H 8S", "1 lead KH"),
        ),
        Question(
            Text(
                "You took the trick, so the K♥ and the 10♥ both go to your pile. How many points "
                "is that?",
                "ხელი წაიღეთ, ამიტომ K♥ და 10♥ ორივე თქვენია. რამდენი ქულა გამოდის?",
            ),
            {
                "4": Text(
                    "That is the king alone. Your own card counts too.",
                    "ეს მხოლოდ მეფეა. თქვენი კარტიც ითვლება.",
                ),
                "10": Text(
                    "That is the ten alone. The card that you beat counts too.",
                    "ეს მხოლოდ ათიანია. გაჭრილი კარტიც ითვლება.",
                ),
                "14": Text("Yes: 4 and 10.", "სწორია: 4 და 10."),
            },
            answer=2,
            hides_points=True,
        ),
        Play(
            Text(
                "The card that lies face up under the stock names the trump suit: here, clubs. A "
                "trump beats any card of another suit, and you never have to follow suit. Take "
                "the 10♦.",
                "დასტის ქვეშ ღიად დადებული კარტი კოზირს ადგენს: აქ ეს ჯვარია. კოზირი სხვა ფერის "
                "ნებისმიერ კარტს ჭრის, ფერის აყოლა კი სავალდებულო არ არის. წაიღეთ 10♦.",
            ),
            "0 beat 6C",
            Text(
                "Yes: even the lowest trump beats it, and the 10 points are yours.",
                "სწორია: მას ყველაზე პატარა კოზირიც ჭრის და 10 ქულა თქვენია.",
            ),
            {"throw": _THROW_LOSES},
            set_deal(_FIVE, ["AS 9H 7H 8D 6C", "QS 7S KH 10D JD"], "7C", "8H 8S", "1 lead 10D"),
        ),
        Question(
            Text(
                "Play goes on to the last card, and the side with more points wins the hand. The "
                "deck holds 120. How many are enough?",
                "თამაში ბოლო კარტამდე გრძელდება და დარიგებას მეტი ქულის მქონე მხარე იგებს. "
                "დასტაში 120 ქულაა. რამდენი კმარა?",
            ),
            {
                "31": Text(
                    "That is enough to declare in three-card, but not when a hand is played out.",
                    "ამდენი სამკარტა ბურაში „ვარის“ სათქმელად კმარა, ბოლომდე თამაშისას კი არა.",
                ),
                "60": Text(
                    "Then your opponent has 60 too. That is a draw, and nobody scores.",
                    "მაშინ მეტოქესაც 60 აქვს. ეს ყაიმია და ქულას არავინ იწერს.",
                ),
                "61": Text(
                    "Yes. Aces and tens hold 84 of the points, so the fight is mostly for them.",
                    "სწორია. ტუზებსა და ათიანებზე 84 ქულა მოდის, ამიტომ ბრძოლა უმეტესად მათთვისაა.",
                ),
            },
            answer=2,
        ),
    ),
)

LEADING = Lesson(
    "leading-several",
    Text("Leading several", "რამდენიმე კარტით ჩამოსვლა"),
    Text(
        "Cards of one suit are safer led together.",
        "ერთი ფერის კარტებით ერთად ჩამოსვლა უფრო უსაფრთხოა.",
    ),
    (
        Play(
            Text(
                "You may lead several cards if they are of one suit. To take them, your opponent "
                "must beat every one. Clubs are trumps. Find the lead that is hardest to beat.",
                "ერთი ფერის რამდენიმე კარტით ერთად ჩამოსვლა შეიძლება. წასაღებად მეტოქემ ყველა "
                "უნდა გაჭრას. კოზირი ჯვარია. იპოვეთ ჩამოსვლა, რომლის გაჭრაც ყველაზე ძნელია.",
            ),
            "0 lead AS 10S; 1 throw QD JD",
            Text(
                "Yes. Only two trumps beat that, and your opponent holds two just 14% of the "
                "time. You take your own 21 points, and the two cards that were thrown.",
                "სწორია. ამას მხოლოდ ორი კოზირი ჭრის, მეტოქეს კი ორი სულ 14% შემთხვევაში აქვს. "
                "იღებთ თქვენს 21 ქულას და ორ გატანებულ კარტს.",
            ),
            {
                "lead": Text(
                    "Alone, the {cards} falls to any trump, and your opponent has one 61% of the "
                    "time. Make them find two.",
                    "მარტო ჩამოსულ კარტს ({cards}) ნებისმიერი კოზირი ჭრის, ერთი მაინც კი მეტოქეს "
                    "61% შემთხვევაში აქვს. აიძულეთ, ორი მოძებნოს.",
                )
            },
            set_deal(_THREE, ["AS 10S AH", "QD JD KC"], "JC", "KH QS JH KD"),
        ),
        Question(
            Text(
                "Now five-card, with clubs as trumps again. If you lead the A♦, the 10♦ and the "
                "K♦ together, how many trumps does it take to beat them?",
                "ახლა ხუთკარტა ბურაა და კოზირი ისევ ჯვარია. თუ ერთად ჩამოხვალთ A♦, 10♦ და K♦ "
                "კარტებით, რამდენი კოზირი დასჭირდება მათ გაჭრას?",
            ),
            {
                "1": Text(
                    "A trump beats only one card. Each of yours needs its own.",
                    "ერთი კოზირი მხოლოდ ერთ კარტს ჭრის. თითოეულს თავისი სჭირდება.",
                ),
                "2": Text(
                    "That would leave one for a higher diamond, and you hold the highest three.",
                    "მაშინ ერთი კარტი უფროს აგურს უნდა გაეჭრა, სამივე უფროსი კი თქვენ გაქვთ.",
                ),
                "3": Text(
                    "Yes: one for each, since no diamond is higher.",
                    "სწორია: თითოს თითო, რადგან მათზე უფროსი აგური არ არსებობს.",
                ),
            },
            answer=2,
            deal=set_deal(_FIVE, ["7S 8H AD 10D KD", "QS 9S JH 10C 8C"], "6C"),
        ),
        Play(
            Text(
                "So bring as many points home as you safely can.",
                "მაშ, წაიღეთ იმდენი ქულა, რამდენსაც უსაფრთხოდ შეძლებთ.",
            ),
            "0 lead AD 10D KD; 1 throw QS 9S JH",
            Text(
                "Yes. It is beaten only 10% of the time. Your opponent had to throw, and you took "
                "30 points in one trick.",
                "სწორია. ასეთი ჩამოსვლა მხოლოდ 10% შემთხვევაში იჭრება. მეტოქემ გაატანა და ერთი "
                "ხელით 30 ქულა წაიღეთ.",
            ),
            {
                "lead AD 10D": Text(
                    "Two trumps beat that, 40% of the time. The king makes it much safer.",
                    "ამას ორი კოზირი ჭრის, 40% შემთხვევაში. მეფესთან ერთად ბევრად უსაფრთხოა.",
                ),
                "lead": Text(
                    "{cards} is far easier to beat than all three diamonds, and brings less.",
                    "{cards} სამ აგურზე ბევრად ადვილად იჭრება და ნაკლებიც მოაქვს.",
                ),
            },
        ),
    ),
)

ANSWERING = Lesson(
    "beating-and-throwing",
    Text("Beating and throwing", "გაჭრა და გატანება"),
    Text(
        "Cover every card, or give up as little as you can.",
        "გაჭერით ყველა კარტი, ან რაც შეიძლება ცოტა გაატანეთ.",
    ),
    (
        Play(
            Text(
                "Answer with as many cards as were led. To beat them, each needs a card of its "
                "own that beats it, and you may mix suits. Clubs are trumps. Take this trick.",
                "უპასუხეთ იმდენივე კარტით, რამდენითაც ჩამოვიდნენ. თითოეული ცალკე კარტით უნდა "
                "გაჭრათ, ფერების შერევა კი შეიძლება. კოზირი ჯვარია. წაიღეთ ეს ხელი.",
            ),
            "0 beat AH 7C",
            Text(
                "Yes: the ace beats one and the trump the other. That is 18 points, and the lead.",
                "სწორია: ერთს ტუზი ჭრის, მეორეს კოზირი. 18 ქულა წაიღეთ და ახლა თქვენ ჩამოდიხართ.",
            ),
            {"throw": _THROW_LOSES},
            set_deal(_FIVE, ["10S AH 9D 6D 7C", "8S KH QH JD 8C"], "9C", "7S 6H", "1 lead KH QH"),
        ),
        Play(
            Text(
                "One trump cannot beat two cards, so here you must throw. Whatever you throw "
                "goes to your opponent's pile. Choose two.",
                "ერთი კოზირით ორ კარტს ვერ გაჭრით, ამიტომ აქ უნდა გაატანოთ. რასაც გაატანთ, "
                "მეტოქეს დარჩება. აირჩიეთ ორი კარტი.",
            ),
            "0 throw 8H 6D",
            Text(
                "Yes: those are worth nothing, and you keep your points and your trump.",
                "სწორია: მათ ქულა არ აქვთ, ქულიანი კარტები და კოზირი კი გრჩებათ.",
            ),
            {
                "throw": Text(
                    "{cards} would add {points} points to their pile. You have two cards that "
                    "add none.",
                    "{cards} მეტოქეს {points} ქულას დაუმატებდა. გაქვთ ორი კარტი, რომლებიც "
                    "არაფერს უმატებს.",
                )
            },
            set_deal(_FIVE, ["KH 8H AD 6D JC", "AS 10S 9H 7D 8C"], "9C", "7S 6H", "1 lead AS 10S"),
        ),
        Play(
            Text(
                "You may throw even when you could beat. This 6♦ is worth nothing, and your only "
                "cards that beat it are the two highest trumps. What do you do?",
                "გატანება მაშინაც შეიძლება, როცა ჭრით. ამ 6♦-ს ქულა არ აქვს, გაჭრა კი მხოლოდ ორი "
                "უფროსი კოზირით შეგიძლიათ. რას იზამთ?",
            ),
            "0 throw 7S",
            Text(
                "Yes. The trick was empty, and your trumps stay for one with an ace or a ten in "
                "it.",
                "სწორია. ხელი ცარიელი იყო, კოზირები კი ტუზიანი ან ათიანიანი ხელისთვის გრჩებათ.",
            ),
            {
                "beat": Text(
                    "The {cards} would win only its own points, which were safe anyway. Keep it "
                    "to catch something.",
                    "{cards} მხოლოდ საკუთარ ქულებს წაიღებდა, რომლებიც ისედაც თქვენი იყო. რამე "
                    "ძვირფასის დასაჭერად შეინახეთ.",
                ),
                "throw": Text(
                    "The {cards} would give away {points} points. Throw what costs nothing.",
                    "{cards} მეტოქეს {points} ქულას აჩუქებდა. გაატანეთ ის, რასაც ქულა არ აქვს.",
                ),
            },
            set_deal(_FIVE, ["7S AH 10H AC 10C", "KS 9H 6D QD 8C"], "9C", "8S 6H", "1 lead 6D"),
        ),
    ),
)
