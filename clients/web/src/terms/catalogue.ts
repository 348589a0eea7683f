/** The targets and house rules that the server offers. */

import { signal } from "@preact/signals";
import { ask } from "../api/retrying";
import { listHouseRules } from "../api/services";
import type { ListHouseRulesResponse } from "../gen/bura/v1/matchmaker_pb";

/** Unset until the server has answered. */
export const catalogue = signal<ListHouseRulesResponse | undefined>(undefined);

export async function fetchCatalogue(signal?: AbortSignal): Promise<void> {
  catalogue.value = await ask((call) => listHouseRules({}, call), { signal, patienceMs: 2000 });
}

/** Every choice that differs from the standard game. `id` is as a flag writes it: "deck=36". */
export function houseOptions() {
  return (catalogue.value?.houseRules ?? []).flatMap(({ name, description, variants, choices }) =>
    choices.slice(1).map(({ value, rules }) => {
      return { id: `${name}=${value}`, name, description, variants, rules };
    }),
  );
}

export type HouseOption = ReturnType<typeof houseOptions>[number];
