/** Saying a text of libs/words/bura_words. A component that does is redrawn in a new language. */

import type { ComponentChild } from "preact";
import { ENGLISH, type TextId } from "./english";
import { language, messageOf } from "./texts";

export type { TextId };

type Values = Record<string, string | number>;
type Enum = Record<number, string>;
type NamesOf<Of> = Exclude<keyof Of & string, "UNSPECIFIED">;

/** The keys in `Group` that are texts. */
export type KeyIn<Group extends string> = {
  [Id in TextId]: Id extends `${Group}.${infer Key}` ? Key : never;
}[TextId];

export function say(id: TextId, values?: Values): string {
  return sayIfAny(id, values) ?? id;
}

/** For an id that is made from the server's data, and may have no text. */
export function sayIfAny(id: string, values?: Values): string | undefined {
  return messageOf(id)?.format(values) as string | undefined;
}

/** With elements among the values, such as cards or a name in `bdi`. */
export function sayRich(id: TextId, values: Record<string, ComponentChild>): ComponentChild {
  return messageOf(id)?.format<ComponentChild>(values) ?? id;
}

/** The text for an enum's value, or "" for UNSPECIFIED. `group` must have one for every other. */
export function sayEnum<Group extends string, Of extends Enum>(
  group: `${Group}.${NamesOf<Of>}` extends TextId ? Group : never,
  names: Of,
  value: number | undefined,
  values?: Values,
): string {
  return sayIfAny(`${group}.${names[value ?? 0]}`, values) ?? "";
}

/** The same, where only some of the values have a text. */
export function sayEnumIfAny<Group extends string, Of extends Enum>(
  group: [KeyIn<Group> & keyof Of] extends [never] ? never : Group,
  names: Of,
  value: number | undefined,
  values?: Values,
): string {
  return sayIfAny(`${group}.${names[value ?? 0]}`, values) ?? "";
}

/** Whether the server's own sentences, which are in English, can be shown as they are. */
export function isServerLanguage(): boolean {
  return language.value === ENGLISH;
}
