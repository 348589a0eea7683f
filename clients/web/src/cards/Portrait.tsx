/** The drawn faces: twelve for people to choose from, and one for each level of the computer. */

import { Level } from "../gen/bura/v1/game_pb";

const HEADWEAR = {
  papakha: "M11 17q-2-11 4-13 5-2 10 0 6 2 4 13-9-3-18 0z",
  svanCap: "M11 16q1-10 9-10t9 10q-9-3-18 0zM19 4h2v3h-2z",
  flatCap: "M9 16q1-8 11-8 9 0 10 6l4 3q-13-3-25-1z",
  crop: "M11 19q-2-11 9-11t9 11q-2-6-9-6t-9 6z",
  curls: "M10 20q-4-5 0-8 1-5 6-4 4-4 8 0 5-1 6 4 4 3 0 8-2-7-10-7t-10 7z",
  parted: "M11 21q-2-13 9-13t9 13q-2-7-9-9-7 2-9 9z",
  chikhti: "M10 15l2-7q8-3 16 0l2 7q-10-3-20 0z",
  bald: "M10 22q-1-6 2-8l1 7zM30 22q1-6-2-8l-1 7z",
};
const BEHIND = {
  braids: "M10 17h4v20q-2 3-4 0zM26 17h4v20q-2 3-4 0z",
  long: "M9 20q0-13 11-13t11 13l1 14H8z",
  bun: "M15 7a5 4.5 0 1 1 10 0z",
  veil: "M11 11h18l6 26H5z",
};
const WHISKERS = {
  moustache: "M20 24q-4-2-8 3 5 1 8-1 3 2 8 1-4-5-8-3z",
  beard: "M11 22q0 13 9 13t9-13q-2 4-5 3-4-2-8 0-3 1-5-3z",
};

interface Look {
  ground: string;
  coat: string;
  hair: string;
  skin?: string;
  top: keyof typeof HEADWEAR;
  /** The headwear's colour, unless it is hair. */
  hat?: string;
  behind?: keyof typeof BEHIND;
  whiskers?: keyof typeof WHISKERS;
  hasGlasses?: boolean;
}

const [BLACK, BROWN, RED, GREY, FAIR] = [
  "#241a17",
  "#5a3620",
  "#a8481f",
  "#d5d0c8",
  "#d9a94a",
] as const;
const [TAN, DARK] = ["#d39a6a", "#96603c"];

/** A player's choice is stored by its place here, from 1. So only ever add to the end. */
const PEOPLE: Look[] = [
  { ground: "#c9a23f", coat: "#8e2432", hair: BLACK, top: "papakha", whiskers: "moustache" },
  {
    ground: "#3f7fa3",
    coat: "#8e2432",
    hair: BLACK,
    top: "chikhti",
    hat: "#b3283a",
    behind: "braids",
  },
  {
    ground: "#7fa35a",
    coat: "#2f3a56",
    hair: BROWN,
    top: "svanCap",
    hat: "#77716b",
    whiskers: "beard",
  },
  { ground: "#c97a5a", coat: "#1f6a48", hair: BROWN, top: "parted", behind: "long", skin: TAN },
  { ground: "#8f78b5", coat: "#3a2d27", hair: BLACK, top: "flatCap", hat: "#4b4f58", skin: TAN },
  {
    ground: "#58a89a",
    coat: "#5b3a78",
    hair: GREY,
    top: "parted",
    behind: "bun",
    hasGlasses: true,
  },
  { ground: "#d9b98a", coat: "#2f5f8a", hair: BLACK, top: "curls", skin: DARK },
  { ground: "#4f6f9f", coat: "#c9a23f", hair: RED, top: "curls", behind: "long" },
  {
    ground: "#a34f5f",
    coat: "#2b2b2b",
    hair: GREY,
    top: "bald",
    whiskers: "moustache",
    hasGlasses: true,
  },
  {
    ground: "#6f9f8f",
    coat: "#b3283a",
    hair: "#fffaf0",
    top: "chikhti",
    hat: "#1f4a7a",
    behind: "veil",
  },
  { ground: "#5f87b5", coat: "#e9e2d2", hair: FAIR, top: "crop" },
  { ground: "#d98f9f", coat: "#2f3a56", hair: BLACK, top: "parted", behind: "bun", skin: DARK },
];
const COMPUTERS: Record<number, Look> = {
  [Level.EASY]: { ground: "#8fc27a", coat: "#d9822b", hair: RED, top: "flatCap", hat: "#2f6f9f" },
  [Level.NORMAL]: {
    ground: "#e0b050",
    coat: "#1f6a48",
    hair: BROWN,
    top: "parted",
    behind: "braids",
    hasGlasses: true,
  },
  [Level.STRONG]: {
    ground: "#7a1f2b",
    coat: "#1b1412",
    hair: GREY,
    top: "papakha",
    hat: "#efe9dc",
    whiskers: "beard",
  },
};

export const FACES = PEOPLE.map((_, index) => index + 1);

/** One who has chosen no face, or one that this page lacks, gets one by their id. */
export function faceOf(accountId: string, chosen: number): number {
  return PEOPLE[chosen - 1]
    ? chosen
    : ((Number.parseInt(accountId.slice(0, 4), 16) || 0) % PEOPLE.length) + 1;
}

interface Props {
  face?: number;
  level?: Level;
  mood?: "glad" | "sad";
}

export function Portrait({ face = 0, level = Level.UNSPECIFIED, mood }: Props) {
  const look = PEOPLE[face - 1] ?? COMPUTERS[level];
  if (!look) return <span class="portrait" />;
  const { ground, coat, hair, skin = "#f0c9a0", top, hat = hair, behind, whiskers } = look;
  const mouth = { glad: "M16 27q4 5 8 0z", sad: "M17 29.5q3-3 6 0", calm: "M17.5 28q2.5 1.5 5 0" };
  return (
    <svg class="portrait" viewBox="0 0 40 40" aria-hidden="true">
      <path d="M0 0h40v40H0z" fill={ground} />
      {behind && <path d={BEHIND[behind]} fill={hair} />}
      <path d="M4 41q2-9 16-9t16 9z" fill={coat} />
      <ellipse cx="20" cy="21.5" rx="9" ry="11" fill={skin} />
      {whiskers && <path d={WHISKERS[whiskers]} fill={hair} />}
      <path d={HEADWEAR[top]} fill={hat} />
      <g fill="none" stroke="#3a2218" stroke-linecap="round">
        <path d="M16.3 20v.6M23.7 20v.6" stroke-width="2" />
        <path d={mouth[mood ?? "calm"]} fill={mood === "glad" ? "#fff" : "none"} />
        {look.hasGlasses && (
          <path
            d="M13 20.3a3.2 3.2 0 1 0 0-.1M20.5 20.3a3.2 3.2 0 1 0 0-.1M19.4 20h1.2"
            stroke-width=".8"
          />
        )}
      </g>
    </svg>
  );
}
