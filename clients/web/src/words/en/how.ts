export const how = {
  lede: "Bura is a Georgian game of tricks and nerve. You may lead several cards at once, nobody has to follow suit, and on any turn you can raise the stake and dare the other side to stay in.",
  cards: {
    title: "The cards",
    text: [
      "The deck holds 120 points, 84 of them in the aces and tens. The ten ranks just under the ace. Nines, eights, sevens and sixes are worth nothing.",
      "A card beats any lower card of its suit. A trump beats any card of the other suits.",
    ],
  },
  hand: {
    title: "A hand",
    text: [
      "Deal: Everyone gets a full hand. The next card is turned up to name trumps, and lies under the stock until it is drawn last.",
      "Lead: Put down one card, or several of the same suit.",
      "Answer: Each other player puts down as many cards, of any suits. To beat, you must top every winning card with a card of your own. Otherwise you throw, and those cards go to whoever wins.",
      "Take: The winner gathers the trick, draws first and leads next. Everyone draws back up to a full hand while the stock lasts.",
      "Count: When the cards run out, the side with more points has won the hand.",
    ],
  },
  variants: {
    title: "Three ways to play",
    text: [
      "3 cards: Two players, and twenty cards from jack to ace. Throws go face down, so you never quite know your own pile. After taking a trick you may declare instead of leading. With 31 points you win the hand, and with fewer you lose it.",
      "5 cards: Two players and thirty-six cards. Throws are face up, and nobody declares.",
      "2 vs 2: The five-card game for two pairs. Partners sit opposite and share a pile. You may beat your partner, or throw them points.",
    ],
  },
  specials: {
    title: "Bura and malyutka",
    text: [
      "Bura: A full hand of trumps. Put it down on your turn, and the hand is yours.",
      "Malyutka: A full hand of any other one suit. Play it in answer to any lead, and it becomes the lead. The others must answer with all they hold, and what they have already laid counts toward their answer.",
    ],
  },
  stakes: {
    title: "The calls",
    text: [
      "A hand is worth 1. Before you play, you may call it up by one. The other side accepts, folds and pays the old stake, or answers with the next call. The same side never calls twice running.",
      "Folding is a sure loss, so it pays to accept with surprisingly poor cards.",
    ],
  },
  stakesHead: ["Call", "Stake", "Chance needed to accept"],
  match: {
    title: "The match",
    text: [
      "Each hand's winner scores its stake. The first side to 11 wins, or to 7 in short Bura. A table may choose another target.",
      "Sukhoi: With this on, 7 points against none also ends the match.",
    ],
  },
  house: {
    title: "House rules",
    text: [
      "The rest of this page is the standard game. Outside rated matches, a table may choose any of these in the top bar.",
    ],
  },
  odds: {
    title: "First-trick odds",
    text: [
      "How often can one opponent beat your opening lead? The coach counts every hand they might hold, given that you lead a plain suit and hold no trump and no other card of that suit.",
    ],
  },
  lead: "Lead",
  rulings: {
    title: "Our rulings",
    text: [
      "Players disagree on these points. In the standard game, we play like this.",
      "Draws: 60–60 scores nothing, in every variant. Reaching 61 does not end a hand early.",
      "Declaring: Only the player who has just taken a trick may declare, after the draw, and not after the last card.",
      "Bura: You may hold it back and play fewer cards, but a full hand of trumps put down is always a bura. It wins even against 61 points, or in answer to a malyutka.",
      "Malyutka: It is optional, and may answer a led one, but a trick is taken over only once. A player with no cards left to add still takes a turn, and may call first.",
      "Calls: They are allowed at any score, and each hand starts again at 1. In pairs either opponent may answer, with a counter-call too, and the first answer binds both.",
      "The first lead: It is drawn by lot, then passes clockwise to the next player on the side that lost, or simply to the next player after a draw.",
      "Showing cards: Both piles are shown when they are counted. A fold shows nothing, and a bura only itself.",
    ],
  },
};
