import { ReasonCode as Code, Label } from "../../gen/bura/v1/coach_pb";
import { byNumber, type Reasons } from "../shapes";

const reasons: Reasons = {
  [Code.WINS_AT_ONCE]: () => "ბურა დარიგებას მაშინვე იგებს.",
  [Code.CERTAIN_WIN]: () => "უშეცდომო თამაშით ეს სვლა ნებისმიერ პასუხზე იგებს.",
  [Code.CERTAIN_DRAW]: () => "საუკეთესო პასუხზე ყაიმი გამოდის.",
  [Code.CERTAIN_LOSS]: () => "საუკეთესო პასუხზე ეს სვლა აგებს.",
  [Code.CERTAIN_31]: () => "31 ქულა ნამდვილად გაქვთ.",
  [Code.CHANCE_OF_31]: (f) => `შანსი, რომ 31 ან მეტი გაქვთ: ${f.chance}.`,
  [Code.BEATEN_SOMETIMES]: (f) => `შანსი, რომ გაგიჭრიან: ${f.chance}.`,
  [Code.EMPTIES_STOCK]: (f) => `დასტა დაიცლება. შანსი, რომ გაგიჭრიან: ${f.chance}.`,
  [Code.TAKES_TRICK]: (f) => `იღებთ ${f.points} ქულას.`,
  [Code.TAKES_TRICK_WITH_TRUMPS]: (f) => `იღებთ ${f.points} ქულას და ხარჯავთ ${f.trumps} კოზირს.`,
  [Code.DRAWS_FOR_BURA]: (f) =>
    `ამ ხელის დათმობით ღია კოზირს აიღებთ და თქვენს ${f.trumps} კოზირთან ბურა გამოვა.`,
  [Code.DRAWS_FACE_UP_TRUMP]: () => "ამ ხელის დათმობით ღია კოზირს აიღებთ.",
  [Code.FEEDS_PARTNER]: (f) => `მეწყვილეს ${f.points} ქულას უმატებთ.`,
  [Code.GIVES_AWAY]: (f) => `ატანთ ${f.points} ქულას.`,
  [Code.WORTH_RAISING]: (f) => `მოგების შანსია ${f.chance}: რაუნდის ფასის აწევა ღირს.`,
  [Code.TOO_SOON_TO_RAISE]: (f) => `მოგების შანსია ${f.chance}: რაუნდის ფასის აწევა ჯერ ადრეა.`,
  [Code.ABOVE_THRESHOLD]: (f) => `მოგების შანსია ${f.chance}, მისაღებად კი ${f.threshold} კმარა.`,
  [Code.BELOW_THRESHOLD]: (f) =>
    `მოგების შანსი მხოლოდ ${f.chance}-ია, მისაღებად კი ${f.threshold} არის საჭირო.`,
  [Code.ENDS_IN_A_WIN]: () => "ეს სვლა დარიგებას იგებს.",
  [Code.ENDS_IN_A_DRAW]: () => "ამ სვლით ყაიმი გამოდის.",
  [Code.ENDS_IN_A_LOSS]: () => "ეს სვლა დარიგებას აგებს.",
  [Code.DECIDED_FOR_US]: (f) => `დარიგება გადაწყვეტილია: თქვენს მხარეს ${f.points} ქულა აქვს.`,
  [Code.DECIDED_AGAINST_US]: (f) => `დარიგება გადაწყვეტილია: მეტოქეს ${f.points} ქულა აქვს.`,
  [Code.DECIDED_FOR_US_BUT_FOR_BURA]: (f) =>
    `თუ ბურა არ მოვიდა, დარიგება გადაწყვეტილია: თქვენს მხარეს ${f.points} ქულა აქვს.`,
  [Code.DECIDED_AGAINST_US_BUT_FOR_BURA]: (f) =>
    `თუ ბურა არ მოვიდა, დარიგება გადაწყვეტილია: მეტოქეს ${f.points} ქულა აქვს.`,
  [Code.CANNOT_HOLD_31]: (f) => `მაქსიმუმ ${f.points} ქულა გაქვთ.`,
  [Code.PARTNER_MAY_TAKE]: (f) =>
    `${f.points} ქულას მეწყვილისთვის დებთ, რომელსაც ჯერ არ უპასუხია. შანსი, რომ გაჭრის: ${f.chance}.`,
  [Code.FREE_RAISE]: () => "ამ დარიგების წაგებით მატჩს ისედაც აგებთ, აწევით არაფერს რისკავთ.",
  [Code.RAISE_FOR_THE_SCORE]: (f) =>
    `მოგების შანსი მხოლოდ ${f.chance}-ია, მაგრამ ამ ანგარიშზე აწევით ცოტას რისკავთ.`,
  [Code.BLUFF]: (f) => `მოგების შანსი მხოლოდ ${f.chance}-ია, მაგრამ მეტოქემ შეიძლება დათმოს.`,
  [Code.TOO_WEAK_TO_RAISE]: (f) => `მოგების შანსი მხოლოდ ${f.chance}-ია: აწევა წაგებას ზრდის.`,
  [Code.RAISE_RISKS_THE_LEAD]: (f) =>
    `მოგების შანსია ${f.chance}, მაგრამ ამ ანგარიშზე აწევა ცოტას გაძლევთ.`,
  [Code.RAISE_GAINS_NOTHING]: () =>
    "ამ დარიგების მოგებით მატჩს ისედაც იგებთ, აწევა არაფერს გაძლევთ.",
  [Code.FOLD_LOSES_MATCH]: () => "დათმობით მატჩს აგებთ.",
};

export const coach = {
  coach: "მწვრთნელი",
  hide: "დამალვა",
  show: "ჩვენება",
  tutor: "როდის ლაპარაკობს მწვრთნელი",
  tutors: { always: "ყოველთვის", mistakes: "შეცდომისას", count: "დათვლა" },
  tutorNotes: {
    mistakes: "მწვრთნელი ჩუმადაა და მხოლოდ შეცდომის შემდეგ გეტყვით.",
    count: "წაღებული კარტები დამალულია და მწვრთნელი მათ ქულებს გკითხავთ.",
  },
  practice: "ვარჯიში",
  practiceNote: "სტატისტიკაში არ ითვლება.",
  takeBack: "სვლის დაბრუნება",
  takeBackWarning: "მატჩი ვარჯიშად იქცევა და სტატისტიკაში აღარ ჩაითვლება.",
  learn: {
    invitation: "ბურა არ იცით? ისწავლეთ თამაშით",
    invitationNote: "თითო გაკვეთილი დაახლოებით ერთი წუთია",
    notLoaded: "საიტის ეს ნაწილი ვერ ჩაიტვირთა.",
    reload: "განახლება",
  },
  coachAway: "მწვრთნელი ახლა მიუწვდომელია. მატჩი გრძელდება.",
  adviceOnYourTurn: "საუკეთესო სვლა აქ თქვენს ჯერზე გამოჩნდება.",
  handChance: "დარიგების მოგების შანსი",
  certainDraw: "ყაიმი",
  withBestPlay: "თუ ორივე მხარე უშეცდომოდ ითამაშებს",
  matchChance: "მატჩის მოგების შანსი",
  bestMove: "საუკეთესო სვლა",
  pointsTaken: "წაღებული ქულები",
  pointsSeen: "ნანახი ქულები",
  seen: (points: number) => `ნანახი ${points}`,
  sum: {
    thisHand: "რა ღირს თითო პასუხი",
    answers: "საუკეთესო პასუხი, მატჩის მოგების შანსით",
    accept: "მიღება",
    fold: "დათმობა",
    needed: "საჭირო შანსი",
    neededAtThisScore: "საჭირო ამ ანგარიშზე",
  },
  review: "გარჩევა",
  reviewTitle: "მატჩის გარჩევა",
  reviewing: "მწვრთნელი ყველა სვლას არჩევს…",
  reviewCutShort: "მწვრთნელს დრო არ ეყო და მატჩის მხოლოდ ნაწილი გაარჩია.",
  downloadRecord: "ჩანაწერის ჩამოტვირთვა",
  graphLabel: "დარიგებისა და მატჩის მოგების შანსები, სვლების მიხედვით",
  labels: byNumber({
    [Label.INACCURACY]: "უზუსტობა",
    [Label.MISTAKE]: "შეცდომა",
    [Label.BLUNDER]: "უხეში შეცდომა",
  }),
  tallies: {
    inaccuracies: () => "უზუსტობა",
    mistakes: () => "შეცდომა",
    blunders: () => "უხეში შეცდომა",
    skill: "ოსტატობა",
    luck: "იღბალი",
  },
  skillAndLuck:
    "ოსტატობა და იღბალი ნახევარზე მეტად მოგებული დარიგებებით იზომება. სვლა ფასდება მხოლოდ იმით, რაც მოთამაშეს შეეძლო სცოდნოდა.",
  played: "ნათამაშები",
  noMistakes: "მწვრთნელმა შეცდომა ვერ იპოვა.",
  reasons,
};
