// Plays a live figure from a kernel. It keeps the frames that it has seen, and while a hand is at
// the controls it asks ahead for the likely ones. It follows player.js and linked.js in one script.

const KEPT_LETTERS = 8e6;
const GUESSES_AT_ONCE = 60;
const TELLING_MS = 20;
const GUESSING_MS = 2000; // after the last sign of the hand

// Frames by key. Past the limit, those that have lain unused the longest go first.
function frameStore() {
  const frames = new Map();
  let letters = 0;
  const drop = (key) => {
    letters -= frames.get(key)?.length ?? 0;
    frames.delete(key);
  };
  const keep = (key, svg) => {
    drop(key);
    frames.set(key, svg);
    letters += svg.length;
    while (letters > KEPT_LETTERS && frames.size > 1) drop(frames.keys().next().value);
  };
  const clear = () => [...frames.keys()].forEach(drop);
  return { keep, clear, get: (key) => frames.get(key) };
}

// One source of frames for all the views of a widget.
function kernelSource(model) {
  const scene = model.get("scene");
  const players = new Set();
  const frames = frameStore();
  const key = (state) => keyOf(scene, state);
  let state = model.get("state");
  let awaited = []; // The keys that were wanted since the frame that is showing, oldest first.
  let likely = [];
  let telling = null;
  let [touched, requests, dragging, asleep] = [0, 0, false, false];

  // ipywidgets sends one change at a time and keeps only the newest of those that wait, so a fast
  // hand never queues up behind itself.
  function send(traits) {
    if (asleep) return;
    for (const [name, value] of Object.entries(traits)) model.set(name, value);
    model.save_changes();
  }

  function guesses() {
    const missing = new Map();
    for (const guess of likely) {
      if (missing.size < GUESSES_AT_ONCE && !frames.get(key(guess))) missing.set(key(guess), guess);
    }
    return [...missing.values()];
  }

  // The number makes a repeated request a change.
  function request() {
    clearTimeout(telling);
    telling = null;
    send({ state, request: { wanted: awaited.length ? state : null, guesses: guesses(), number: ++requests } });
  }

  // Not as a change, for which the next real movement would have to wait.
  function askAhead() {
    const missing = guesses();
    if (missing.length && !asleep) model.send(missing);
  }

  function show(svg, itsState) {
    frames.keep(key(itsState), svg);
    players.forEach((player) => player.showFrame(svg, itsState));
  }

  function go(next, passed = []) {
    state = next;
    players.forEach((player) => player.showState(state));
    const nearest = [state, ...passed].find((each) => frames.get(key(each)));
    awaited = nearest ? [] : awaited.slice(-GUESSES_AT_ONCE);
    if (nearest !== state) awaited.push(key(state));
    if (nearest) show(frames.get(key(nearest)), nearest);
  }

  function ask(next, guesses = [], passed) {
    [likely, touched, dragging] = [guesses, performance.now(), false];
    go(next, passed);
    // If the picture is already right, it is painted first and the kernel is told afterwards.
    if (awaited.length) request();
    else telling ??= setTimeout(request, TELLING_MS);
  }

  function expect(guesses) {
    [likely, touched] = [guesses, performance.now()];
    askAhead();
  }

  function point(pointer) {
    [likely, dragging] = [[], true];
    send({ pointer });
  }

  // A message with no frame says that the kernel has finished a request.
  function receive({ svg, state: itsState, steered }) {
    if (!players.size) return;
    if (!svg) return performance.now() - touched < GUESSING_MS && askAhead();
    frames.keep(key(itsState), svg);
    if (steered && dragging) {
      go(itsState);
      return request();
    }
    // A frame that the hand has since passed is still nearer than the one that is showing.
    const place = awaited.lastIndexOf(key(itsState));
    if (place < 0) return;
    awaited = awaited.slice(place + 1);
    show(svg, itsState);
  }

  // Gives the function that takes the player away again.
  function add(player) {
    players.add(player);
    frames.keep(key(scene.start), scene.first);
    go(state);
    if (awaited.length) request();
    return () => players.delete(player) && !players.size && frames.clear();
  }

  model.on("msg:custom", receive);
  model.on("change:state", () => key(model.get("state")) === key(state) || ask(model.get("state")));
  return { ask, expect, point, add, sleep: () => (asleep = true) };
}

export default () => {
  let source;
  return {
    initialize({ model }) {
      source = kernelSource(model);
    },
    render({ model, el }) {
      const player = play(model.get("scene"), source);
      whenAsleep(model, () => {
        source.sleep();
        player.sleep(wakingNote("This figure"));
      });
      shareKeys(el);
      el.append(player.element);
      return source.add(player);
    },
  };
};
