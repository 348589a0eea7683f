/** A few soft tones, made on the spot. */

import { preferences } from "./preferences";

const NOTES = {
  card: [170],
  turn: [660],
  call: [392, 587],
  won: [523, 659, 784],
  lost: [330, 262],
};

let audio: AudioContext | undefined;

// Browsers allow sound only after the player has done something.
for (const gesture of ["click", "keydown"]) {
  addEventListener(gesture, () => {
    if (preferences.value.sound) audio ??= new AudioContext();
  });
}

export function sound(name: keyof typeof NOTES): void {
  if (!audio || !preferences.value.sound) return;
  for (const [index, frequency] of NOTES[name].entries()) {
    const start = audio.currentTime + index * 0.11;
    const end = start + (name === "card" ? 0.07 : 0.28);
    const tone = new OscillatorNode(audio, { type: "triangle", frequency });
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setValueAtTime(0.07, start).exponentialRampToValueAtTime(0.001, end);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(end);
  }
}
