// Tells someone who is looking elsewhere that they are needed: in the tab's title and, if they like, by a chime.

import { $, bus, isPressed, press } from "../core/page.js";

const title = document.title;
const toggle = $("#sound");
let audio = null;
let lastCue = "";

function chime() {
  audio ??= new AudioContext();
  audio.resume();
  for (const [delay, frequency] of [[0, 660], [0.14, 880]]) {
    const [tone, volume, start] = [new OscillatorNode(audio, { frequency }), new GainNode(audio), audio.currentTime + delay];
    volume.gain.setValueAtTime(0.2, start);
    volume.gain.exponentialRampToValueAtTime(0.001, start + 0.5);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.5);
  }
}

function showCue({ quietly }) {
  const cue = $("#call [data-cue]")?.textContent.trim() ?? "";
  document.title = cue ? `▶ ${cue} · ${title}` : title;
  if (cue && cue !== lastCue && !quietly && isPressed(toggle)) chime();
  lastCue = cue;
}

if (toggle) {
  press(toggle, localStorage.getItem("chime") === "true");
  toggle.addEventListener("click", () => {
    press(toggle, !isPressed(toggle));
    localStorage.setItem("chime", isPressed(toggle));
    if (isPressed(toggle)) chime();
  });
  bus.addEventListener("changed", showCue);
  showCue({ quietly: true });
}
