// A learner's hand on a figure, and the clock beside it. `hand.py` gives it to the benchmarks.

const APPROACH_MS = 300; // from reaching a control to moving it
const STEP_MS = 120; // between two presses of a key
const KEY_REPEAT_MS = 33;
const SCREEN_MS = 1000 / 60;
const STEPS = 3;

const pause = (ms) => new Promise((done) => setTimeout(done, ms));
const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];
const press = (element, key, shiftKey = false) =>
  element.dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey, bubbles: true }));
const controlsOf = (figure) => [...figure.shadowRoot.querySelectorAll("[data-control]")];
const pictureOf = (figure) => figure.shadowRoot.querySelector(".moving");
const inputsOf = (control) => [...control.querySelectorAll("input, select, button")];
const range = (length) => Array.from({ length }, (_, i) => i);

function set(input, property, value) {
  input[property] = value;
  input.dispatchEvent(new Event("input"));
}

// The moves that take a control a step at a time towards its farther end, never to the same state twice.
function movesOf(control) {
  const inputs = inputsOf(control);
  const [first] = inputs;
  const onwards = (at, last) => (at > last / 2 ? range(at).reverse() : range(last + 1).slice(at + 1));
  if (first.tagName === "BUTTON") {
    const key = parseFloat(first.style.left) > 50 ? "ArrowLeft" : "ArrowRight";
    return range(30).map(() => () => press(first, key));
  }
  if (first.type === "range") return onwards(+first.value, +first.max).map((to) => () => set(first, "value", to));
  if (first.tagName === "SELECT") {
    return onwards(first.selectedIndex, first.length - 1).map((to) => () => set(first, "selectedIndex", to));
  }
  return inputs.filter(({ type, checked, disabled }) => !disabled && (type === "checkbox" || !checked)).map((input) => () => input.click());
}

async function approach(control) {
  inputsOf(control)[0].focus({ preventScroll: true });
  await pause(APPROACH_MS);
}

// Milliseconds from a move until `watched` has changed and is `ready`.
async function timed(watched, ready, move) {
  const began = performance.now();
  await new Promise((done) => {
    const observer = new MutationObserver(async () => {
      if (await ready()) done(observer.disconnect());
    });
    observer.observe(watched, { childList: true, subtree: true });
    move();
  });
  return performance.now() - began;
}

const laidOut = (figure, move) => timed(pictureOf(figure), () => pictureOf(figure).firstChild.getBBox(), move);

// For each control, the times of its first few steps.
async function steps(figure) {
  const times = [];
  for (const control of controlsOf(figure)) {
    const own = (times[control.dataset.control] = []);
    await approach(control);
    for (const move of movesOf(control).slice(0, STEPS)) {
      if (own.length) await pause(STEP_MS);
      own.push(await laidOut(figure, move));
    }
  }
  return times;
}

// An untouched figure is sent far away with no warning, so nothing can have been guessed.
const jump = (figure) => laidOut(figure, movesOf(controlsOf(figure)[0]).at(-1));

// Whether each move of a run changed the picture at once: to its own, or in a sweep to that of a
// stop that it has just passed over. The hand does not wait for any.
async function run(figure, movesAlong, gap) {
  const control = controlsOf(figure).find((each) => each.querySelector("[type=range]")?.max >= 50);
  if (!control) return [];
  await approach(control);
  const shown = [];
  const began = performance.now();
  for (const move of movesAlong(movesOf(control))) {
    const old = pictureOf(figure).firstChild;
    move();
    shown.push(pictureOf(figure).firstChild !== old);
    await pause(began + shown.length * gap - performance.now());
  }
  return shown;
}

const hold = (figure) => run(figure, (moves) => moves.slice(0, 30), KEY_REPEAT_MS);

// To the slider's farther end within a second, slowly at first and at last, so that the strides vary.
function sweep(figure) {
  const place = (count, i) => Math.round(((count - 1) * (1 - Math.cos((Math.PI * i) / 59))) / 2);
  const along = (moves) => [...new Set(range(60).map((i) => moves[place(moves.length, i)]))];
  return run(figure, along, SCREEN_MS);
}

async function interact(box) {
  const times = [];
  while (times.length < STEPS) {
    const old = box.querySelector("img");
    const decoded = () => {
      const picture = box.querySelector("img");
      return picture && picture !== old && picture.decode().then(() => true);
    };
    await pause(30);
    times.push(await timed(box, decoded, () => press(box.querySelector(".noUi-handle"), "ArrowRight")));
  }
  return median(times);
}

// A move at the start of a screen frame, until the browser has painted it and is free again.
async function painted(figure, move) {
  await new Promise(requestAnimationFrame);
  const [old, began] = [pictureOf(figure).firstChild, performance.now()];
  move();
  if (pictureOf(figure).firstChild === old) throw new Error("The picture did not change.");
  await new Promise((done) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = done;
    port2.postMessage(null);
  });
  return performance.now() - began;
}

// On the site: the first touch, which loads the frames, and then a few moves of each control.
async function recorded(figure) {
  const button = (name) => figure.shadowRoot.querySelector(name);
  const reset = () => button(".reset").click();
  const first = await laidOut(figure, reset);
  const times = [];
  for (const control of controlsOf(figure).filter((each) => each.offsetParent)) {
    for (const move of movesOf(control).slice(0, 2 * STEPS)) times.push(await painted(figure, move));
  }
  while (times.length < 2 * STEPS) times.push(await painted(figure, () => button(".show-me").click()));
  reset();
  return { first, times };
}
