// The sounds of the fight, made on the spot. Only a browser that has asked for them loads this.

const audio = new AudioContext();

// Each is some notes: a wave, its first and last pitch, when it starts and how long it lasts.
const SOUNDS = {
  shot: [["noise", 3000, 150, 0, 0.35]],
  blow: [
    ["noise", 6000, 1500, 0, 0.08],
    ["triangle", 1900, 1750, 0, 0.3],
  ],
  clash: [
    ["triangle", 2100, 2000, 0, 0.2],
    ["triangle", 1600, 1500, 0.12, 0.3],
  ],
  call: [
    ["triangle", 392, 392, 0, 0.2],
    ["triangle", 523, 523, 0.16, 0.4],
  ],
  harm: [["sine", 170, 50, 0, 0.3]],
  safe: [["noise", 400, 1800, 0, 0.2]],
};

const noise = new AudioBuffer({ length: audio.sampleRate / 2, sampleRate: audio.sampleRate });
noise.copyToChannel(
  Float32Array.from({ length: noise.length }, () => 2 * Math.random() - 1),
  0,
);

function note([wave, first, last, after, seconds]) {
  const source =
    wave === "noise" ? new AudioBufferSourceNode(audio, { buffer: noise }) : new OscillatorNode(audio, { type: wave });
  const [filter, volume] = [new BiquadFilterNode(audio, { frequency: 8000 }), new GainNode(audio)];
  const pitch = source instanceof OscillatorNode ? source.frequency : filter.frequency;
  const [start, end] = [audio.currentTime + after, audio.currentTime + after + seconds];
  pitch.setValueAtTime(first, start).exponentialRampToValueAtTime(last, end);
  volume.gain.setValueAtTime(0.3, start).exponentialRampToValueAtTime(0.001, end);
  source.connect(filter).connect(volume).connect(audio.destination);
  source.start(start);
  source.stop(end);
}

// A browser stays silent until its first click. What was missed until then is dropped, or it would all come at once.
export async function sound(name) {
  const asked = performance.now();
  await audio.resume();
  if (performance.now() - asked < 500) SOUNDS[name]?.forEach(note);
}
