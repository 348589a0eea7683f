import { Label } from "../../gen/bura/v1/coach_pb";
import { byNumber, type Reasons } from "../shapes";

/** The coach's own sentences are in English. */
const reasons: Reasons = {};

export const coach = {
  coach: "Coach",
  hide: "Hide",
  show: "Show",
  tutor: "When the coach speaks",
  tutors: { always: "Always", mistakes: "After mistakes", count: "Counting" },
  tutorNotes: {
    mistakes: "The coach keeps quiet, and speaks only after a mistake.",
    count: "The piles are hidden, and the coach asks you for the points in them.",
  },
  practice: "Practice",
  practiceNote: "It counts in no standing.",
  takeBack: "Take back",
  takeBackWarning: "This match then becomes practice, which counts in no standing.",
  learn: {
    invitation: "New to Bura? Learn by playing",
    invitationNote: "Each lesson takes about a minute",
    notLoaded: "This part of the site could not be loaded.",
    reload: "Reload",
  },
  coachAway: "The coach cannot advise just now. The match goes on.",
  adviceOnYourTurn: "The best move will be here on your turn.",
  handChance: "Chance to win the hand",
  certainDraw: "Draw",
  withBestPlay: "if both sides play perfectly",
  matchChance: "Chance to win the match",
  bestMove: "Best move",
  pointsTaken: "Points taken",
  pointsSeen: "Points seen",
  seen: (points: number) => `${points} seen`,
  sum: {
    thisHand: "What each answer is worth",
    answers: "Best answer, by the chance to win the match",
    accept: "Accept",
    fold: "Fold",
    needed: "Chance needed",
    neededAtThisScore: "Needed at this score",
  },
  review: "Review",
  reviewTitle: "Match review",
  reviewing: "The coach is going over every move…",
  reviewCutShort: "The coach ran out of time, so this covers only part of the match.",
  downloadRecord: "Download the record",
  graphLabel: "The chances to win the hand and the match, move by move",
  labels: byNumber({
    [Label.INACCURACY]: "Inaccuracy",
    [Label.MISTAKE]: "Mistake",
    [Label.BLUNDER]: "Blunder",
  }),
  tallies: {
    inaccuracies: (count?: number): string => (count === 1 ? "Inaccuracy" : "Inaccuracies"),
    mistakes: (count?: number): string => (count === 1 ? "Mistake" : "Mistakes"),
    blunders: (count?: number): string => (count === 1 ? "Blunder" : "Blunders"),
    skill: "Skill",
    luck: "Luck",
  },
  skillAndLuck:
    "Skill and luck are counted in hands won above an even share. Each move is judged only on what its player could know.",
  played: "Played",
  noMistakes: "The coach found nothing to fault.",
  reasons,
};
