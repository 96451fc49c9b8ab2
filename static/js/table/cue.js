// Tells someone who is looking elsewhere that they are needed: in the tab's title and, if they like, by a chime.

import { $, isPressed, on, press } from "../core/page.js";

const title = document.title;
const toggle = $("#sound");
let audio = null;
let lastCue = "";

function chime() {
  audio ??= new AudioContext();
  audio.resume();
  for (const [index, frequency] of [660, 880].entries()) {
    const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)];
    const start = audio.currentTime + 0.14 * index;
    volume.gain.setValueAtTime(0.2, start);
    volume.gain.exponentialRampToValueAtTime(0.001, start + 0.5);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.5);
  }
}

function showCue(quietly) {
  const cue = $("#call [data-cue]")?.textContent.trim() ?? "";
  document.title = cue ? `▶ ${cue} · ${title}` : title;
  if (cue && cue !== lastCue && !quietly && isPressed(toggle)) chime();
  lastCue = cue;
}

if (toggle) {
  press(toggle, localStorage.getItem("chime") === "true");
  toggle.addEventListener("click", () => {
    press(toggle);
    localStorage.setItem("chime", String(isPressed(toggle)));
    if (isPressed(toggle)) chime();
  });
  on("changed", () => showCue(false));
  showCue(true);
}
