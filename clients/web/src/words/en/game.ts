import { AccountKind } from "../../gen/bura/v1/account_pb";
import { HandEnd, Level, MatchEnd, Variant, Verb } from "../../gen/bura/v1/game_pb";
import { byNumber } from "../shapes";

const SUITS = ["", "spades", "hearts", "diamonds", "clubs"];

export const game = {
  bura: "Bura",
  ranks: ["", "six", "seven", "eight", "nine", "jack", "queen", "king", "ten", "ace"],
  suits: SUITS,
  card: (rank: string, suit: number) => `${rank} of ${SUITS[suit]}`,
  cardCount: (count: number) => (count === 1 ? "1 card" : `${count} cards`),
  faceDown: (count: number) => `${count} face down`,
  number: (value: number) => value.toLocaleString("en"),
  day: (date: Date) => date.toLocaleDateString("en-GB", { dateStyle: "medium" }),
  variant: "Variant",
  variants: byNumber({
    [Variant.THREE_CARD]: "3 cards",
    [Variant.FIVE_CARD]: "5 cards",
    [Variant.TWO_VS_TWO]: "2 vs 2",
  }),
  target: "Points to win",
  otherTarget: "Another number of points",
  toTarget: (target: number) => `to ${target}`,
  sukhoi: "Sukhoi",
  noRaises: "no raises",
  rated: "rated",
  computer: "Computer",
  level: "The computer's level",
  levels: byNumber({ [Level.EASY]: "Easy", [Level.NORMAL]: "Normal", [Level.STRONG]: "Strong" }),
  accountKinds: byNumber({ [AccountKind.GUEST]: "guest", [AccountKind.BOT]: "bot" }),
  calls: byNumber({ 2: "Davi", 3: "Se", 4: "Chari", 5: "Panji", 6: "Shashi" }),
  verbs: byNumber({
    [Verb.LEAD]: "Lead",
    [Verb.BEAT]: "Beat",
    [Verb.THROW]: "Throw",
    [Verb.BURA]: "Bura",
    [Verb.MALYUTKA]: "Malyutka",
    [Verb.DECLARE]: "Declare 31",
    [Verb.RAISE]: "Raise",
    [Verb.ACCEPT]: "Accept",
    [Verb.FOLD]: "Fold",
  }),
  /** After a name. */
  tags: byNumber({
    [Verb.LEAD]: "leads",
    [Verb.BEAT]: "beats",
    [Verb.THROW]: "throws",
    [Verb.BURA]: "has bura",
    [Verb.MALYUTKA]: "plays malyutka",
    [Verb.DECLARE]: "declares",
    [Verb.RAISE]: "calls",
    [Verb.ACCEPT]: "accepts",
    [Verb.FOLD]: "folds",
  }),
  takes: "takes",
  said: byNumber({
    [Verb.BURA]: "Bura!",
    [Verb.MALYUTKA]: "Malyutka!",
    [Verb.DECLARE]: "Enough!",
    [Verb.ACCEPT]: "I accept",
    [Verb.FOLD]: "I fold",
  }),
  handEnds: byNumber({
    [HandEnd.POINTS]: "On points",
    [HandEnd.DRAW]: "A draw, 60–60",
    [HandEnd.BURA]: "Bura",
    [HandEnd.DECLARED]: "Declared with 31 or more",
    [HandEnd.MISDECLARED]: "Declared short of 31",
    [HandEnd.FOLD]: "Folded",
  }),
  matchEnds: byNumber({
    [MatchEnd.RESIGNED]: "resigned",
    [MatchEnd.FORFEITED]: "ran out of time",
    [MatchEnd.ABANDONED]: "left the table",
    [MatchEnd.ABORTED]: "Called off. It counts for nothing.",
    [MatchEnd.CANCELLED]: "Cancelled. It counts for nothing.",
  }),
};
