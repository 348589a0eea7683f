/** How `Rules` differ from the standard game, and from each other. */

import { toBinary } from "@bufbuild/protobuf";
import { BinaryReader } from "@bufbuild/protobuf/wire";
import { type Rules, RulesSchema } from "../gen/bura/v1/game_pb";
import { words } from "../words";
import { houseOptions } from "./catalogue";

/** Read from the encoding, so that a rule which is newer than this page counts too. */
function fieldsSetIn(rules: Rules | undefined): { number: number; encoded: string }[] {
  if (!rules) return [];
  const reader = new BinaryReader(toBinary(RulesSchema, rules));
  const fields = [];
  while (reader.pos < reader.len) {
    const [number, wireType] = reader.tag();
    fields.push({ number, encoded: `${number}:${reader.skip(wireType, number)}` });
  }
  return fields;
}

export function areSameRules(first: Rules | undefined, second: Rules | undefined): boolean {
  const [a, b] = [first, second].map((rules) => fieldsSetIn(rules).map(({ encoded }) => encoded));
  return String(a?.sort()) === String(b?.sort());
}

export interface HouseRuleText {
  title: string;
  sentence: string;
  /** Set if the words are the server's, whatever the page's language. */
  lang?: "en";
}

export function houseRuleText(id: string): HouseRuleText {
  const { house } = words.value;
  const listed = houseOptions().find((option) => option.id === id);
  const title = id
    .replace(/=true$/, "")
    .replace("=", ": ")
    .replaceAll("_", " ");
  return (
    house.rules[id] ??
    (listed ? { title, sentence: listed.description, lang: "en" } : house.unknown)
  );
}

/** It needs no catalogue, so a table is described even while the matchmaker is away. */
function idInSchema(rules: Rules, number: number): string {
  const field = RulesSchema.fields.find((each) => each.number === number);
  if (!field) return "";
  const value = rules[field.localName as keyof Rules];
  const named = field.enum?.value[Number(value)]?.localName.toLowerCase().replaceAll("_", "-");
  return `${field.name}=${named ?? value}`;
}

/** The server sets only those that differ from the standard game. */
export function houseRulesIn(rules: Rules | undefined): HouseRuleText[] {
  if (!rules) return [];
  return fieldsSetIn(rules)
    .filter(({ number }) => number >= RulesSchema.field.molodka.number)
    .map(({ number, encoded }) => {
      const listed = houseOptions().find((each) => fieldsSetIn(each.rules)[0]?.encoded === encoded);
      return houseRuleText(listed?.id ?? idInSchema(rules, number));
    });
}
