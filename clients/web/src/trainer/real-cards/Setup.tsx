import { create, toJsonString } from "@bufbuild/protobuf";
import type { Face } from "../../cards/cards";
import { AdviseFromMovesRequestSchema } from "../../gen/bura/v1/coach_pb";
import { RulesSchema } from "../../gen/bura/v1/game_pb";
import { Choice } from "../../parts/controls";
import { Awaiting } from "../../parts/Problem";
import { useQuery } from "../../state/query";
import { chosenRules, termsToAsk } from "../../terms/chosen-terms";
import { say } from "../../words";
import { tableForPosition } from "../board/table-for-position";
import { Select } from "../Select";
import { CardGrid } from "./CardGrid";
import { newDeal } from "./deck";
import type { Note, Standing } from "./notes";

interface Props {
  standing: Standing;
  onChange(standing: Standing): void;
  onDeal(note: Note): void;
}

/** All that comes before the player's own cards. The rules are those in the top bar. */
export function Setup({ standing: chosen, onChange: setChosen, onDeal }: Props) {
  const { answer, error } = useQuery(
    async (signal) => {
      const { rules } = await termsToAsk(signal);
      return { rules, ...(await newDeal(rules, signal)) };
    },
    [toJsonString(RulesSchema, chosenRules())],
  );
  if (!answer?.view) return <Awaiting error={error} />;
  const { rules, deck, view } = answer;
  const { players } = tableForPosition(view);
  const leader = (chosen.leader ?? 0) % players.length;
  const score = [0, 1].map((side) => Math.min(chosen.score[side] ?? 0, rules.target - 1));
  const crawfordPlayed = rules.crawford && chosen.crawfordPlayed;
  const sides =
    players.length > 2 ? [say("table.us"), say("table.them")] : players.map(({ name }) => name);
  const deal = (trumpCard: Face) =>
    onDeal(
      create(AdviseFromMovesRequestSchema, { rules, score, leader, crawfordPlayed, trumpCard }),
    );
  return (
    <>
      <p class="quiet">{say("trainer.realCards.blurb")}</p>
      <Choice
        label={say("trainer.realCards.whoLeads")}
        isLabelShown
        options={players.map(({ name }, seat) => [seat, name])}
        value={leader}
        onChange={(seat) => setChosen({ ...chosen, leader: seat })}
      />
      <div class="filters">
        {sides.map((name, side) => (
          <Select
            key={side}
            label={say("trainer.realCards.scoreOf", { name })}
            options={Array.from({ length: rules.target }, (_, points) => [points, `${points}`])}
            value={score[side] ?? 0}
            onChange={(points) => setChosen({ ...chosen, score: score.with(side, points) })}
          />
        ))}
      </div>
      {rules.crawford && (
        <label class="switch">
          <input
            type="checkbox"
            checked={crawfordPlayed}
            onChange={() => setChosen({ ...chosen, crawfordPlayed: !crawfordPlayed })}
          />
          <span>{say("trainer.realCards.crawfordPlayed")}</span>
        </label>
      )}
      <h2>{say("trainer.realCards.tapTrump")}</h2>
      <CardGrid
        label={say("trainer.realCards.tapTrump")}
        deck={deck}
        offered={deck}
        picked={[]}
        onTap={deal}
      />
    </>
  );
}
