/** Everything that the page says. English is the pattern, and Georgian must match it to compile. */

import { computed } from "@preact/signals";
import { preferences } from "../preferences";
import * as en from "./en";
import * as ka from "./ka";

const LANGUAGES: Record<"en" | "ka", typeof en.words> = { en: en.words, ka: ka.words };

export const words = computed(() => LANGUAGES[preferences.value.language]);
