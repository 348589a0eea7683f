/** The trainer's own words. Those of lessons and puzzles come from the server. */

import { computed } from "@preact/signals";
import { preferences } from "../../preferences";
import { en } from "./en";
import { ka } from "./ka";

const LANGUAGES: Record<"en" | "ka", typeof en> = { en, ka };

export const trainerWords = computed(() => LANGUAGES[preferences.value.language]);
