// Plays live figures from the frames that frames.py drew. It follows player.js in one script.

const LOADING = "Loading this figure's pictures.";
const LOST = "This figure's pictures could not be loaded. Reload the page to try again.";
const ON_THE_SITE = `
  .handles, .enlarge { display: none; }
  @media (pointer: coarse) { .option, .slider input, select, .panel button { min-height: 36px; } }
  @media (max-width: 600px) {
    .panel { gap: 2px 22px; margin-inline: var(--gutter, 0); }
    .slider { flex-wrap: wrap; row-gap: 0; white-space: normal; }
    .slider input { order: 1; flex-basis: 100%; margin: 0; }
    .readout { margin-left: auto; text-align: right; }
    select { max-width: 100%; }
    .enlarge { display: block; }
    .enlarged { overflow: auto hidden; }
    .enlarged > [role="img"] { position: relative; width: 680px; }
  }`;

async function loadFrames(src) {
  const script = make("script", { src });
  await new Promise((onload, onerror) => document.head.append(Object.assign(script, { onload, onerror })));
  const bytes = Uint8Array.from(atob(script.frames), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// A gliding ring passes between its stops. Every other control is always on one.
function placeAmong({ kind, stops }, value) {
  const inAnyOrder = (stop) => String([stop].flat().sort());
  if (kind !== "handles") return stops.map(inAnyOrder).indexOf(inAnyOrder(value));
  const gaps = stops.map((stop) => Math.hypot(...stop.flat().map((x, i) => x - value.flat()[i])));
  return gaps.indexOf(Math.min(...gaps));
}

// On a phone the picture can be seen at its full size, and scrolled sideways under its controls.
function offerToEnlarge(figure) {
  const stage = figure.querySelector(".stage");
  const button = make("button", { class: "enlarge" }, "Enlarge");
  button.onclick = () => {
    const enlarged = stage.classList.toggle("enlarged");
    button.textContent = enlarged ? "Shrink" : "Enlarge";
    stage.tabIndex = enlarged ? 0 : -1;
  };
  figure.querySelector(".actions").prepend(button);
}

function playRecording(box) {
  const scene = JSON.parse(box.querySelector("script").textContent);
  let frames, loading, wanted;

  const numberOf = (state) =>
    scene.controls.reduce((number, spec) => number * spec.stops.length + placeAmong(spec, state[spec.name]), 0);
  const show = () => wanted && player.showFrame(frames[numberOf(wanted)], wanted);
  const load = () =>
    (loading ??= loadFrames(box.dataset.frames).then(
      (loaded) => ((frames = loaded), show()),
      () => player.sleep(make("p", {}, LOST)),
    ));
  const ask = (state) => {
    wanted = state;
    frames ? show() : load();
  };

  const player = play({ ...scene, style: scene.style + ON_THE_SITE }, { ask, expect() {}, late: LOADING, hint: "" });
  offerToEnlarge(player.element.shadowRoot);
  for (const touch of ["pointerdown", "focusin"]) player.element.addEventListener(touch, load);
  box.append(player.element);
  if (scene.note) box.append(make("p", {}, scene.note));
}

addEventListener("DOMContentLoaded", () => document.querySelectorAll(".recorded").forEach(playRecording));
