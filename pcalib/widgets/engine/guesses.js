// Where the hand may go next. It follows controls.js in one script.

const BACKWARDS = 3; // A step back is as likely as this many steps on,
const ELSEWHERE = 8; // and a step of another control as this many.
const FARTHEST = 400;
const LONGEST_STRIDE = 12; // More stops at once are a jump, and no sweep.
const RING_STEPS = { held: 12, fresh: 3, far: 1 };

// Rounded, so that a ring that comes back by another way is at the same place.
const rounded = (_, value) => (typeof value === "number" ? +value.toPrecision(12) : value);
const keyOf = ({ controls }, state) => JSON.stringify(controls.map(({ name }) => state[name]), rounded);

function walk(from, steps, step) {
  return Array.from({ length: steps }, () => (from = step(from)));
}

function alongOptions({ options }, at, was) {
  const up = walk(at, Math.min(options.length - 1 - at, FARTHEST), (stop) => stop + 1);
  const down = walk(at, Math.min(at, FARTHEST), (stop) => stop - 1);
  const ways = [
    { values: up, cost: at < was ? BACKWARDS : 1 },
    { values: down, cost: at > was ? BACKWARDS : 1 },
  ];
  // A sweep would outrun guesses at every stop, so they go ahead in strides as long as its own.
  const stride = Math.abs(at - was);
  const strides = (at > was ? up : down).filter((stop) => (stop - at) % stride === 0);
  return stride > 1 && stride <= LONGEST_STRIDE ? [{ values: strides, cost: 1 / BACKWARDS }, ...ways] : ways;
}

// The stops that a sweep along a slider has just passed over, the nearest first.
function passedOver({ name, kind }, state, was) {
  const stride = kind === "slider" ? Math.abs(state[name] - was) : 0;
  if (stride < 2 || stride > LONGEST_STRIDE) return [];
  const stops = walk(state[name], stride - 1, (stop) => stop + Math.sign(was - stop));
  return stops.map((stop) => ({ ...state, [name]: stop }));
}

// For each kind of control, the ways that lead on from a value, which has just replaced `was`.
const WAYS = {
  slider: alongOptions,
  buttons: alongOptions,
  menu: alongOptions,
  switch: (_, on) => [{ values: [!on], cost: 1 }],
  ticks: ({ options }, ticked) => options.map((_, i) => ({ values: [toggled(ticked, i)], cost: 1 })),
  // Only the ring that has the focus answers the keys.
  handles(spec, points, was, ring) {
    if (!(ring >= 0)) return [];
    const keys = Object.keys(ARROWS).flatMap((key) => [false, true].map((shiftKey) => ({ key, shiftKey })));
    return keys.map((press) => {
      const step = (from) => nudged(spec, from, ring, press);
      const held = String(step(was)) === String(points);
      const steps = RING_STEPS[held ? "held" : press.shiftKey ? "far" : "fresh"];
      return { values: walk(points, steps, step), cost: held ? 1 : BACKWARDS };
    });
  },
};

// The states near `state`, the likeliest first, while the hand is on the control called `held`.
function neighbours({ controls }, state, { held, was = state[held], ring }) {
  const ranked = controls.flatMap((spec) => {
    const { name, kind } = spec;
    const ways = name === held ? WAYS[kind](spec, state[name], was, ring) : WAYS[kind](spec, state[name]);
    return ways.flatMap(({ values, cost }) =>
      (name === held ? values : values.slice(0, 1)).map((value, step) => ({
        rank: name === held ? cost * (step + 1) : ELSEWHERE,
        state: { ...state, [name]: value },
      })),
    );
  });
  return ranked.sort((one, other) => one.rank - other.rank).map(({ state }) => state);
}
