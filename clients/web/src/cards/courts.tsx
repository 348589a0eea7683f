/** The upper half of each court card, in Georgian dress. Robes take the colour of the suit. */

import { Rank } from "../gen/bura/v1/game_pb";

const GOLD = "#dfa936";
const SKIN = "#f6d9b8";
const INK = "#2a2022";
const LINEN = "#fffaf0";

function Head() {
  return (
    <>
      <path fill={SKIN} d="M45.5 42h9v9l-4.5 4-4.5-4Z" />
      <path fill={SKIN} d="M40.5 27h19v9c0 14-19 14-19 0Z" />
      <path fill="none" d="M43.5 32q2-1.3 4 0m5 0q2-1.3 4 0M50 34l-1 4.3h1.8" />
      <path stroke-width="1.9" d="M45.6 34.5h.01m8.8 0h.01" />
    </>
  );
}

const ROBE = <path fill="currentColor" d="M23 70c1-13 8-18 21-21h12c13 3 20 8 21 21Z" />;

export const COURTS = {
  // A crown, a full beard and a jewelled collar.
  [Rank.KING]: (
    <>
      {ROBE}
      <path fill={GOLD} d="M31 54.5 44 49h12l13 5.5Q62 63 54 64v6h-8v-6q-8-1-15-9.5Z" />
      <path fill="#d9d4cb" d="M39 26q-5 12-3 21h28q2-9-3-21Z" />
      <Head />
      <path fill="#d9d4cb" d="M40.5 36q1 5 4 5 5.5-3.5 11 0 3 0 4-5Q62 50 50 58q-12-8-9.5-22Z" />
      <path fill="none" d="M47.5 43.5h5M47 48l1 4m5-4-1 4" />
      <path fill={GOLD} d="m38.5 28-3-16 8 7L50 9l6.5 10 8-7-3 16Z" />
      <path
        stroke="currentColor"
        stroke-width="3"
        d="M43.5 24h.01M50 23h.01m6.5 1h.01M38 56h.01M62 56h.01M50 65h.01"
      />
    </>
  ),
  // A headband with a veil, and two long braids.
  [Rank.QUEEN]: (
    <>
      <path fill="#dfe9ee" d="M39 20C32 30 32 45 26 60h48c-6-15-6-30-13-40Z" />
      <path fill="currentColor" d="M26 70c1-12 7-17 18-20h12c11 3 17 8 18 20Z" />
      <path fill={LINEN} d="M44 50h12l-2.5 20h-7Z" />
      <Head />
      <path fill={INK} d="M50 26q-3 4-9 5.5l-.5 10Q37 34 39 26Zm0 0q3 4 9 5.5l.5 10Q63 34 61 26Z" />
      <path stroke={GOLD} stroke-width="5.4" d="m39 47-1.5 18M61 47l1.5 18" />
      <path stroke-width="4" stroke-dasharray="0.1 3.6" d="m39.5 40-2 26m23-26 2 26" />
      <path fill="#b8323a" stroke="none" d="M47.2 41.3q2.8-1.4 5.6 0-2.8 2.8-5.6 0" />
      <path fill={GOLD} d="m42 20 1-5 4 2.5 3-6 3 6 4-2.5 1 5Z" />
      <path fill="currentColor" d="m38.5 27.5-.5-7q12-4 24 0l-.5 7q-11.5-3.5-23 0Z" />
      <path
        stroke={GOLD}
        stroke-width="2.4"
        d="M42.5 23.3h.01M47.5 22.4h.01m5 0h.01m5 .9h.01M50 59h.01m0 4h.01m0 4h.01"
      />
    </>
  ),
  // A sheepskin hat, and a chokha with its rows of cartridges.
  [Rank.JACK]: (
    <>
      {ROBE}
      <path fill={LINEN} d="M44 47h12v3l-6 19-6-19Z" />
      <path
        stroke={GOLD}
        stroke-width="2.1"
        d="M32 60v7m3.3-7.7v7m3.3-7.7v7m3.3-7.7v7M68 60v7m-3.3-7.7v7m-3.3-7.7v7m-3.3-7.7v7"
      />
      <Head />
      <path fill={INK} d="M50 39.5q-3-1-7.5.5 4 3 7.5.5 3.5 2.5 7.5-.5-4.5-1.5-7.5-.5Z" />
      <path
        fill="#4b3b36"
        d="M39 29q-4-1-2.5-5-2.5-3 0-6-1-4.5 3.5-5 2-3.5 6-2 4-2.5 8 0 4-1.5 6 2 4.5.5 3.5 5 2.5 3 0 6 1.5 4-2.5 5-11-2.5-22 0Z"
      />
      <path
        fill="none"
        stroke="#a08b80"
        d="M41 18q2-2 3 .5m4-3q2-2 3.5.5m4 2q2-2 3.5.5M44 23.5q2-2 3 .3m5-1q2-2 3.5.5"
      />
    </>
  ),
};

export const COURT_INK = INK;
