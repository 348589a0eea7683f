import { Difficulty, type GetNextPuzzleRequest } from "../../gen/bura/v1/puzzle_pb";
import { VARIANTS } from "../../preferences";
import { words } from "../../words";
import { Select } from "../Select";
import { puzzles } from "../services";
import { useCall } from "../use-call";
import { trainerWords } from "../words";
import { KINDS } from "./kinds";

export type Filter = Pick<GetNextPuzzleRequest, "kind" | "variant" | "difficulty" | "themeId">;

const DIFFICULTIES = [Difficulty.EASY, Difficulty.MEDIUM, Difficulty.HARD];

export function Filters({ filter, onChange }: { filter: Filter; onChange(next: Filter): void }) {
  const [w, t] = [words.value, trainerWords.value];
  const { answer } = useCall(
    (language, options) => puzzles.listPuzzleThemes({ language }, options),
    [],
  );
  const lists = [
    ["kind", t.puzzles.kind, Object.values(KINDS), t.kinds],
    ["variant", w.variant, VARIANTS, w.variants],
    ["difficulty", t.puzzles.difficulty, DIFFICULTIES, t.puzzles.difficulties],
  ] as const;
  return (
    <section class="panel">
      <h2>{t.puzzles.choose}</h2>
      <div class="filters">
        {lists.map(([name, label, values, texts]) => (
          <Select<number>
            key={name}
            label={label}
            options={[[0, t.any], ...values.map((value) => [value, texts[value]] as const)]}
            value={filter[name]}
            onChange={(value) => onChange({ ...filter, [name]: value })}
          />
        ))}
        <Select
          label={t.puzzles.theme}
          options={[
            ["", t.any],
            ...(answer?.themes ?? []).map(({ id, title }) => [id, title] as const),
          ]}
          value={filter.themeId}
          onChange={(themeId) => onChange({ ...filter, themeId })}
        />
      </div>
    </section>
  );
}
