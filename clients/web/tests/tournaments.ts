/** Tournaments made by the API, which allows shorter ones than the page offers. */

import type { MessageInitShape } from "@bufbuild/protobuf";
import { timestampFromMs } from "@bufbuild/protobuf/wkt";
import { Variant } from "../src/gen/bura/v1/game_pb";
import { type TournamentOptionsSchema, TournamentService } from "../src/gen/bura/v1/tournament_pb";
import type { Account } from "./account";

type Options = Exclude<MessageInitShape<typeof TournamentOptionsSchema>, { $typeName: string }>;

export const inMinutes = (minutes: number) => timestampFromMs(Date.now() + minutes * 60_000);

/** Gives its code. Unless told otherwise it starts now, and a match is one hand. */
export async function makeTournament(maker: Account, changes: Options = {}): Promise<string> {
  const rules = { variant: Variant.THREE_CARD, target: 1 };
  const options = { name: "Friday club", rules, lengthSeconds: 3600, ...changes };
  const { tournament } = await maker.api(TournamentService).createTournament({ options });
  return tournament?.code ?? "";
}
