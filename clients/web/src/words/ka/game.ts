import { AccountKind } from "../../gen/bura/v1/account_pb";
import { HandEnd, Level, MatchEnd, Variant, Verb } from "../../gen/bura/v1/game_pb";
import { byNumber } from "../shapes";

const OF_SUIT = ["", "ყვავის", "გულის", "აგურის", "ჯვრის"];
// Chromium has no Georgian dates of its own.
const MONTHS = "იან თებ მარ აპრ მაი ივნ ივლ აგვ სექ ოქტ ნოე დეკ".split(" ");

export const game = {
  bura: "ბურა",
  ranks: "|ექვსიანი|შვიდიანი|რვიანი|ცხრიანი|ვალეტი|დამა|მეფე|ათიანი|ტუზი".split("|"),
  suits: ["", "ყვავი", "გული", "აგური", "ჯვარი"],
  card: (rank: string, suit: number) => `${OF_SUIT[suit]} ${rank}`,
  cardCount: (count: number) => `${count} კარტი`,
  faceDown: (count: number) => `${count} დახურულად`,
  number: (value: number) => value.toLocaleString("en").replaceAll(",", "\u00a0"),
  day: (date: Date) => `${date.getDate()} ${MONTHS[date.getMonth()]}. ${date.getFullYear()}`,
  variant: "ვარიანტი",
  variants: byNumber({
    [Variant.THREE_CARD]: "3 კარტა",
    [Variant.FIVE_CARD]: "5 კარტა",
    [Variant.TWO_VS_TWO]: "2 × 2",
  }),
  target: "მოსაგები ქულა",
  otherTarget: "ქულების სხვა რაოდენობა",
  toTarget: (target: number) => `${target}-მდე`,
  sukhoi: "სუხოი",
  noRaises: "დავის გარეშე",
  rated: "რეიტინგული",
  computer: "კომპიუტერი",
  level: "კომპიუტერის დონე",
  levels: byNumber({ [Level.EASY]: "იოლი", [Level.NORMAL]: "საშუალო", [Level.STRONG]: "ძლიერი" }),
  accountKinds: byNumber({ [AccountKind.GUEST]: "სტუმარი", [AccountKind.BOT]: "ბოტი" }),
  calls: byNumber({ 2: "დავი", 3: "სე", 4: "ჩარი", 5: "ფანჯი", 6: "შაში" }),
  verbs: byNumber({
    [Verb.LEAD]: "ჩამოსვლა",
    [Verb.BEAT]: "გაჭრა",
    [Verb.THROW]: "გატანება",
    [Verb.BURA]: "ბურა",
    [Verb.MALYUTKA]: "მალიუტკა",
    [Verb.DECLARE]: "ვარ",
    [Verb.RAISE]: "ფასის აწევა",
    [Verb.ACCEPT]: "მიღება",
    [Verb.FOLD]: "დათმობა",
  }),
  tags: byNumber({
    [Verb.LEAD]: "ჩამოდის",
    [Verb.BEAT]: "ჭრის",
    [Verb.THROW]: "ატანს",
    [Verb.BURA]: "დებს ბურას",
    [Verb.MALYUTKA]: "დებს მალიუტკას",
    [Verb.DECLARE]: "ამბობს: ვარ",
    [Verb.RAISE]: "ამბობს:",
    [Verb.ACCEPT]: "თანხმდება",
    [Verb.FOLD]: "თმობს",
  }),
  takes: "იღებს",
  said: byNumber({
    [Verb.BURA]: "ბურა!",
    [Verb.MALYUTKA]: "მალიუტკა!",
    [Verb.DECLARE]: "ვარ!",
    [Verb.ACCEPT]: "თანახმა ვარ",
    [Verb.FOLD]: "ვთმობ",
  }),
  handEnds: byNumber({
    [HandEnd.POINTS]: "ქულებით",
    [HandEnd.DRAW]: "ყაიმი, 60–60",
    [HandEnd.BURA]: "ბურა",
    [HandEnd.DECLARED]: "„ვარ“ — 31 შეგროვდა",
    [HandEnd.MISDECLARED]: "„ვარ“ — 31 ვერ შეგროვდა",
    [HandEnd.FOLD]: "დათმობით",
  }),
  matchEnds: byNumber({
    [MatchEnd.RESIGNED]: "დანებდა",
    [MatchEnd.FORFEITED]: "დრო ამოეწურა",
    [MatchEnd.ABANDONED]: "მაგიდა დატოვა",
    [MatchEnd.ABORTED]: "მატჩი გაუქმდა და არ ითვლება.",
    [MatchEnd.CANCELLED]: "მატჩი შეწყდა და არ ითვლება.",
  }),
};
