"""Winning before the last card: declaring, bura and malyutka, and the face-up trump."""

from bura_coach.trainer.language import Text
from bura_coach.trainer.lessons.lesson import Lesson, Play, Question, set_deal
from bura_rules.variants import FIVE_CARD, THREE_CARD, Rules

_THREE, _FIVE = Rules(THREE_CARD, raises=False), Rules(FIVE_CARD, raises=False)

COUNTING = Lesson(
    "counting",
    Text("Counting to 31", "თვლა 31-მდე"),
    Text(
        "Know when to declare, with some of your pile face down.",
        "როდის ვთქვათ „ვარ“, როცა წაღებული კარტების ნაწილი დახურულია.",
    ),
    (
        Question(
            Text(
                "In three-card, throws go face down, and the lowest card in the deck is a jack. "
                "You led the A♠ and the 10♠, and took two cards unseen. What is the least that "
                "your pile can hold?",
                "სამკარტა ბურაში გატანება დახურულად ხდება, ყველაზე პატარა კარტი კი ვალეტია. "
                "ჩამოხვედით A♠ და 10♠ კარტებით და ორი დახურული კარტი წაიღეთ. სულ ცოტა რამდენი "
                "ქულა გაქვთ?",
            ),
            {
                "21": Text(
                    "That is only what you saw. No card in this deck is worth nothing.",
                    "ეს მხოლოდ ნანახი ქულებია. ამ დასტაში უქულო კარტი არ არის.",
                ),
                "25": Text(
                    "Yes: 21 that you saw, and at least 2 for each hidden card.",
                    "სწორია: 21 ნანახი და სულ ცოტა 2 თითო დახურულ კარტზე.",
                ),
                "31": Text(
                    "It might, but people throw their cheapest cards. Count each as a jack.",
                    "შეიძლება, მაგრამ ხალხი ყველაზე იაფ კარტებს ატანს. თითო ვალეტად ჩათვალეთ.",
                ),
            },
            answer=1,
            deal=set_deal(
                _THREE,
                ["AS 10S KC", "QS AH JD"],
                "QC",
                "QH JH QD 10D KS KD",
                "0 lead AS 10S; 1 throw QS JD",
            ),
            hides_points=True,
        ),
        Play(
            Text(
                "After taking a trick you may declare in place of leading. With 31 or more you "
                "win the hand, and with less you lose it. Declare, or lead a card that would "
                "make 31 certain?",
                "ხელის წაღების შემდეგ ჩამოსვლის ნაცვლად შეგიძლიათ თქვათ „ვარ“. თუ 31 ან მეტი "
                "გაქვთ, დარიგებას იგებთ, თუ ნაკლები — აგებთ. იტყვით „ვარ“, თუ ჩამოხვალთ კარტით, "
                "რომელიც 31-ს უეჭველს გახდის?",
            ),
            "0 lead KC; 1 throw JH",
            Text(
                "Yes. Only two cards beat that trump, and your opponent threw.",
                "სწორია. ამ კოზირს მხოლოდ ორი კარტი ჭრის და მეტოქემ გაატანა.",
            ),
            {
                "declare": Text(
                    "You are sure of only 25. Unless the hidden cards hold 10, you lose at once.",
                    "ნამდვილად მხოლოდ 25 გაქვთ. თუ დახურულ კარტებში 10 არ გროვდება, მაშინვე აგებთ.",
                ),
                "lead": Text(
                    "The {cards} is easy to beat, and even if it held you would be sure of only "
                    "30.",
                    "{cards} ადვილად იჭრება, და რომც არ გაიჭრას, ნამდვილად მხოლოდ 30 გექნებათ.",
                ),
            },
        ),
        Question(
            Text(
                "Your pile has the A♠, the 10♠, the K♣ and three hidden cards. What is the least "
                "that it holds now?",
                "წაღებული გაქვთ A♠, 10♠, K♣ და სამი დახურული კარტი. ახლა სულ ცოტა რამდენი ქულაა?",
            ),
            {
                "25": Text(
                    "That is only what you saw. Add the hidden cards.",
                    "ეს მხოლოდ ნანახი ქულებია. დახურული კარტებიც დაუმატეთ.",
                ),
                "29": Text(
                    "That counts two hidden cards, and there are three now.",
                    "ასე ორი დახურული კარტი გამოდის, ახლა კი სამია.",
                ),
                "31": Text(
                    "Yes: 25 that you saw, and at least 6 hidden.",
                    "სწორია: 25 ნანახი და სულ ცოტა 6 დახურული.",
                ),
            },
            answer=2,
            hides_points=True,
        ),
        Play(
            Text("Now finish the hand.", "ახლა დაასრულეთ დარიგება."),
            "0 declare",
            Text("Yes. The pile is counted, and holds 32.", "სწორია. დათვლისას 32 ქულა აღმოჩნდა."),
            {
                "lead": Text(
                    "You have won already. Play on, and your opponent may reach 31 and declare "
                    "first.",
                    "უკვე მოგებული გაქვთ. თუ გააგრძელებთ, მეტოქემ შეიძლება 31 შეაგროვოს და "
                    "დაგასწროთ.",
                )
            },
        ),
    ),
)

_BURA_IS_BETTER = Text(
    "That plays for one trick, and breaks up a hand that wins everything.",
    "ასე ერთი ხელისთვის თამაშობთ და შლით კარტებს, რომლებიც მთელ დარიგებას იგებს.",
)

BURA_AND_MALYUTKA = Lesson(
    "bura-and-malyutka",
    Text("Bura and malyutka", "ბურა და მალიუტკა"),
    Text(
        "What a full hand of one suit can do.",
        "რა შეუძლია კარტებს, როცა ყველა ერთი ფერისაა.",
    ),
    (
        Play(
            Text(
                "A full hand of trumps is a bura. Put it down on your turn, whatever was led, "
                "and the hand is yours. Clubs are trumps.",
                "როცა ყველა კარტი კოზირია, ეს ბურაა. დადეთ თქვენს სვლაზე, რითაც უნდა იყვნენ "
                "ჩამოსული, და დარიგება თქვენია. კოზირი ჯვარია.",
            ),
            "0 bura",
            Text(
                "Bura! It wins at once, however the points stand.",
                "ბურა! ის მაშინვე იგებს, ქულები როგორიც უნდა იყოს.",
            ),
            {"beat": _BURA_IS_BETTER, "throw": _BURA_IS_BETTER},
            set_deal(_THREE, ["KC QC JC", "AH QD JS"], "10C", moves="1 lead AH"),
        ),
        Play(
            Text(
                "A full hand of any other suit is a malyutka. Put down over a lead, it becomes "
                "the new lead, and your opponent must cover all of it. You cannot beat the A♠, "
                "so take the trick over.",
                "როცა ყველა კარტი ერთი არაკოზირი ფერისაა, ეს მალიუტკაა. ჩამოსვლის პასუხად "
                "დადებული, ის ახალ ჩამოსვლად იქცევა და მეტოქემ მთლიანად უნდა გაჭრას. A♠-ს ვერ "
                "ჭრით, ამიტომ ხელი თავად გადაიბარეთ.",
            ),
            "0 malyutka; 1 throw QD KC",
            Text(
                "Yes. Their ace stayed in the trick, and you took it: 28 points that you can "
                "see, and two cards more.",
                "სწორია. მეტოქის ტუზი მაგიდაზე დარჩა და თქვენ წაიღეთ: 28 ნანახი ქულა და კიდევ "
                "ორი კარტი.",
            ),
            {
                "throw": Text(
                    "That gives them their ace and the {cards}, and breaks up your malyutka.",
                    "ასე მეტოქეს თავისი ტუზიც რჩება და {cards} კარტიც, მალიუტკა კი გეშლებათ.",
                )
            },
            set_deal(_THREE, ["10H KH QH", "AS QD KC"], "JC", "KS JH JD QS AC JS", "1 lead AS"),
        ),
        Play(
            Text(
                "Now from the other side. You led the A♦, and your opponent put down a malyutka. "
                "The card that you have laid counts in your answer, so add the two that you hold.",
                "ახლა პირიქით. ჩამოხვედით A♦-ით და მეტოქემ მალიუტკა დადო. უკვე დადებული კარტი "
                "პასუხში გეთვლებათ, ამიტომ დარჩენილი ორი დაუმატეთ.",
            ),
            "0 beat QC JC",
            Text(
                "Yes: your ace beats one diamond, and the trumps beat the others. That is 33 "
                "points, enough to declare.",
                "სწორია: ერთ აგურს თქვენი ტუზი ჭრის, დანარჩენებს კოზირები. ეს 33 ქულაა და "
                "„ვარის“ სათქმელად კმარა.",
            ),
            {
                "throw": Text(
                    "That gives up 33 points, and the hand. With the A♦ your cards cover all "
                    "three.",
                    "ასე 33 ქულას და დარიგებას თმობთ. A♦-თან ერთად თქვენი კარტები სამივეს ჭრის.",
                )
            },
            set_deal(
                _THREE,
                ["AD QC JC", "10D KD QD"],
                "KC",
                "KS JH JD QS AH JS",
                "0 lead AD; 1 malyutka",
            ),
        ),
    ),
)

LAST_ROUND = Lesson(
    "last-round",
    Text("The stock's last round", "დასტის ბოლო წრე"),
    Text(
        "The trick that empties the stock decides who gets the face-up trump.",
        "ხელი, რომლითაც დასტა იცლება, წყვეტს, ვის შეხვდება ღია კოზირი.",
    ),
    (
        Question(
            Text(
                "The stock is down to 2 cards: one face down, and under it the 9♥, a trump. "
                "Whoever takes a trick draws first. Who gets the 9♥?",
                "დასტაში 2 კარტი დარჩა: ერთი დახურული და მის ქვეშ კოზირი, 9♥. ვინც ხელს წაიღებს, "
                "პირველი იღებს. ვის შეხვდება 9♥?",
            ),
            {
                Text("Whoever takes this trick", "ვინც ამ ხელს წაიღებს"): Text(
                    "The taker draws first, and so gets the card on top.",
                    "წამღები პირველი იღებს, ამიტომ მას ზედა კარტი ხვდება.",
                ),
                Text("Whoever loses this trick", "ვინც ამ ხელს დათმობს"): Text(
                    "Yes. So this is a trick that it can pay to lose.",
                    "სწორია. ამიტომ ამ ხელის დათმობა ზოგჯერ ღირს.",
                ),
            },
            answer=1,
            deal=set_deal(
                _FIVE,
                ["AS QS 9S 7S KD", "KS AD 6D 10C 8C"],
                "9H",
                "QH QC QD 10D 6S JS 8S KC 6C 9D 7C 8D AC AH 7D JH JD 9C 6H 7H 10H KH JC 8H",
                "0 lead AS QS 9S 7S; 1 throw KS 6D 10C 8C; 0 lead 8S 6S; 1 throw JS QC;"
                "0 lead 7C 6C; 1 throw 9D KC; 0 lead KD QD 7D; 1 beat AD 10D 8D;"
                "1 lead JD; 0 throw 9C; 1 lead JC",
            ),
        ),
        Play(
            Text(
                "You hold four trumps, and could beat the J♣ with any of your cards. Find the "
                "move that wins the whole hand.",
                "ოთხი კოზირი გაქვთ და J♣-ს ნებისმიერი კარტით ჭრით. იპოვეთ სვლა, რომელიც მთელ "
                "დარიგებას იგებს.",
            ),
            "0 throw AC; 1 lead 10S; 0 bura",
            Text(
                "Yes! It cost 13 points, but the 9♥ was your fifth trump: bura.",
                "სწორია! 13 ქულა დაგიჯდათ, მაგრამ 9♥ მეხუთე კოზირი იყო: ბურა.",
            ),
            {
                "beat": Text(
                    "Then you draw first, and the 9♥ goes to your opponent. Think what it would "
                    "make in your hand.",
                    "მაშინ პირველი თქვენ აიღებთ და 9♥ მეტოქეს შეხვდება. დაფიქრდით, რას მოგცემდათ "
                    "ის თქვენ.",
                ),
                "throw": Text(
                    "Losing the trick is right, but the 9♥ would only replace the trump that you "
                    "threw.",
                    "ხელის დათმობა სწორია, მაგრამ 9♥ მხოლოდ გატანებულ კოზირს ჩაანაცვლებდა.",
                ),
            },
        ),
        Play(
            Text(
                "Now you lead to the last round, and the face-up trump is the A♦. Your opponent "
                "would like to lose this trick cheaply. Lead one card that makes it dear.",
                "ახლა ბოლო წრეზე თქვენ ჩამოდიხართ, ღია კოზირი კი A♦ არის. მეტოქეს ამ ხელის იაფად "
                "დათმობა უნდა. ჩამოდით ერთი კარტით, რომელიც ამას გაუძვირებს.",
            ),
            "0 lead AH; 1 beat QD",
            Text(
                "Yes. A throw would have taken you from 41 points to at least 52. They spent a "
                "trump instead, and you drew the A♦.",
                "სწორია. რომ გაეტანებინა, 41 ქულიდან სულ ცოტა 52-ზე ახვიდოდით. მან კოზირი "
                "დახარჯა, თქვენ კი A♦ აიღეთ.",
            ),
            {
                "lead AH 8H": Text(
                    "The stock has only one card for each of you, and now they need two to beat "
                    "you. They will throw and draw the A♦, with the ending in their hands.",
                    "დასტაში თითო კარტიღაა, გასაჭრელად კი მეტოქეს ახლა ორი სჭირდება. ის გაატანს, "
                    "A♦-ს აიღებს და დაბოლოებაც მის ხელში იქნება.",
                ),
                "lead": Text(
                    "{cards} puts no points at stake, so they can throw and draw the A♦ for "
                    "almost nothing.",
                    "{cards} უქულოა, ამიტომ მეტოქე გაატანს და A♦-ს თითქმის უფასოდ აიღებს.",
                ),
            },
            set_deal(
                _FIVE,
                ["8S 7S 9H 7D 7C", "10S 6S 7H 10D JD"],
                "AD",
                "KH JH KS 8D 6H JS 9C KC QH AS AH AC 8H 10C 8C 10H KD QS 9S QD 6D 6C 9D JC",
                "1 lead 7H; 0 throw 7C; 1 lead KH; 0 beat 7D; 0 lead JH 9H; 1 beat 10D JD;"
                "1 lead 6H; 0 throw KC; 1 lead QH; 0 malyutka; 1 throw 10S 6S 8D 9C;"
                "0 lead KD; 1 throw QS; 0 lead 9S; 1 throw 6C",
            ),
        ),
    ),
)
