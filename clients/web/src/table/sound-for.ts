import { Verb } from "../gen/bura/v1/game_pb";
import { sound } from "../sounds";
import type { Frame } from "./frames";

const CALLS = [Verb.RAISE, Verb.BURA, Verb.MALYUTKA];

export function soundFor({ view, moment, move, cause }: Frame): void {
  const winner = view.handResult?.winningSide;
  if (moment === "result" && winner !== undefined && view.seat !== undefined) {
    sound(winner === view.seat % 2 ? "won" : "lost");
  } else if (cause && move && CALLS.includes(move.verb)) sound("call");
  else if (view.legalMoves.length && view.timeLeft) sound("turn");
  else if (cause && move) sound("card");
}
