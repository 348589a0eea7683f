/** How `Rules` differ from the standard game. */

import { toBinary } from "@bufbuild/protobuf";
import { BinaryReader } from "@bufbuild/protobuf/wire";
import { type Rules, RulesSchema } from "../gen/bura/v1/game_pb";
import { say, sayIfAny } from "../words";
import { houseOptions } from "./catalogue";

/** Read from the encoding, so that a page left open across an upgrade hides no new rule. */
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

export interface HouseRuleText {
  title: string;
  sentence: string;
  /** Set if the words are the server's, whatever the page's language. */
  lang?: "en";
}

export function houseRuleText(id: string): HouseRuleText {
  const title = sayIfAny(`house.rules.${id}.title`);
  if (title) return { title, sentence: sayIfAny(`house.rules.${id}.sentence`) ?? "" };
  const listed = houseOptions().find((option) => option.id === id);
  if (!listed)
    return { title: say("house.unknown.title"), sentence: say("house.unknown.sentence") };
  const name = id
    .replace(/=true$/, "")
    .replace("=", ": ")
    .replaceAll("_", " ");
  return { title: name, sentence: listed.description, lang: "en" };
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
