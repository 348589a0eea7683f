import { BuraKind } from "../../gen/bura/v1/game_pb";
import type { BuraWords, HouseRuleWords } from "../shapes";

const rules: HouseRuleWords = {
  "molodka=true": {
    title: "Molodka",
    sentence: "A full hand of any one suit wins the hand, as a bura does. So there is no malyutka.",
  },
  "three_aces=true": {
    title: "Three aces",
    sentence: "A hand of three aces wins the hand, as a bura does.",
  },
  "malyutka=lead-only": {
    title: "Malyutka only as a lead",
    sentence: "A full hand of one plain suit may be led, but not laid over another's lead.",
  },
  "draw=taker-last": {
    title: "Taker draws last",
    sentence: "Whoever takes a trick draws last, so the face-up trump goes to a taker.",
  },
  "deck=36": {
    title: "36-card deck",
    sentence: "The sixes to nines are in, as in Russian Bura.",
  },
  "throws=closed": {
    title: "Closed throws",
    sentence: "Thrown cards go face down until the piles are counted.",
  },
  "next_lead=winner": {
    title: "Winner leads",
    sentence: "The side that won a hand leads the next.",
  },
  "crawford=true": {
    title: "Crawford",
    sentence: "Nobody may raise in the first hand dealt with a side one point from winning.",
  },
};

const buras: BuraWords = {
  [BuraKind.MOLODKA]: {
    name: "Molodka",
    tag: "has molodka",
    held: "All one suit: you hold a molodka!",
    wins: "A molodka wins the hand at once.",
  },
  [BuraKind.THREE_ACES]: {
    name: "Three aces",
    tag: "has three aces",
    held: "You hold three aces!",
    wins: "Three aces win the hand at once.",
  },
};

export const house = {
  title: "House rules",
  button: "House rules",
  count: (count: number) => `${count} house rules`,
  whereTheyApply:
    "For the computer, friends and the casual queue. Rated matches keep the standard rules.",
  clear: "Clear all",
  done: "Done",
  notListed: "The server cannot list its house rules just now. The standard game needs none.",
  unavailable:
    "The server cannot offer these house rules just now, so no match was started. Try again in a minute, or clear them.",
  notRated: (targets: number[]) =>
    `Rated matches keep the standard rules, to ${targets.join(" or ")}. Turn Rated off, or change your rules in the top bar.`,
  noRematch: "The server offered a rematch on other rules, so it was not started.",
  sameRules: "On the same rules",
  unknown: { title: "Another house rule", sentence: "Reload the page to read it." },
  crawford: "Crawford",
  crawfordHand: "Crawford hand: no raises",
  rules,
  buras,
};
