/** A few soft tones, made on the spot. */

import { preferences } from "./preferences";

const NOTES = {
  card: [170],
  turn: [660],
  call: [392, 587],
  won: [523, 659, 784],
  lost: [330, 262],
};

/** A tone that cannot start within this would no longer match the table. */
const LATEST_MS = 500;

let audio: AudioContext | undefined;

// Browsers allow sound only after the player has done something. After a phone call or a locked
// screen, some wait for that again.
for (const gesture of ["click", "keydown", "touchend"]) {
  addEventListener(gesture, () => {
    if (!preferences.value.sound) return;
    if (!audio || audio.state === "closed") audio = new AudioContext();
    else if (audio.state !== "running") audio.resume().catch(() => {});
  });
}

export function sound(name: keyof typeof NOTES): void {
  const context = audio;
  if (!context || !preferences.value.sound) return;
  if (context.state === "running") {
    play(context, name);
    return;
  }
  // Its clock has stopped, so tones scheduled now would all sound together when it resumes.
  const dueAt = performance.now();
  context.resume().then(
    () => performance.now() - dueAt < LATEST_MS && play(context, name),
    () => {},
  );
}

function play(audio: AudioContext, name: keyof typeof NOTES): void {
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
