import { Variant } from "../../gen/bura/v1/game_pb";
import { DecisionKind, Difficulty, type GetNextPuzzleRequest } from "../../gen/bura/v1/puzzle_pb";
import { VARIANTS } from "../../preferences";
import { say, sayEnum } from "../../words";
import { Select } from "../Select";
import { puzzles } from "../services";
import { useCall } from "../use-call";
import { KINDS } from "./kinds";

export type Filter = Pick<
  GetNextPuzzleRequest,
  "kind" | "variant" | "difficulty" | "themeId" | "causeId"
>;

const DIFFICULTIES = [Difficulty.EASY, Difficulty.MEDIUM, Difficulty.HARD];

export function Filters({ filter, onChange }: { filter: Filter; onChange(next: Filter): void }) {
  const { answer } = useCall(
    (language, options) => puzzles.listPuzzleThemes({ language }, options),
    [],
  );
  const lists = [
    [
      "kind",
      say("trainer.puzzles.kind"),
      Object.values(KINDS),
      (kind: number) => sayEnum("trainer.kinds", DecisionKind, kind),
    ],
    [
      "variant",
      say("game.variant"),
      VARIANTS,
      (variant: number) => sayEnum("game.variants", Variant, variant),
    ],
    [
      "difficulty",
      say("trainer.puzzles.difficulty"),
      DIFFICULTIES,
      (level: number) => sayEnum("trainer.puzzles.difficulties", Difficulty, level),
    ],
  ] as const;
  return (
    <section class="panel">
      <h2>{say("trainer.puzzles.choose")}</h2>
      <div class="filters">
        {lists.map(([name, label, values, textOf]) => (
          <Select<number>
            key={name}
            label={label}
            options={[
              [0, say("trainer.any")],
              ...values.map((value) => [value, textOf(value)] as const),
            ]}
            value={filter[name]}
            onChange={(value) => onChange({ ...filter, [name]: value })}
          />
        ))}
        <Select
          label={say("trainer.puzzles.theme")}
          options={[
            ["", say("trainer.any")],
            ...(answer?.themes ?? []).map(({ id, title }) => [id, title] as const),
          ]}
          value={filter.themeId}
          onChange={(themeId) => onChange({ ...filter, themeId })}
        />
        <Select
          label={say("trainer.puzzles.cause")}
          options={[
            ["", say("trainer.any")],
            ...(answer?.causes ?? []).map(({ id, title }) => [id, title] as const),
          ]}
          value={filter.causeId}
          onChange={(causeId) => onChange({ ...filter, causeId })}
        />
      </div>
    </section>
  );
}
