// Shows a live figure and reports its controls. It does no statistics, and does not know where its
// frames come from. It follows controls.js and guesses.js in one script.

const GLIDE_MS = 900;
const GLIDE_STEPS = 54;
const LATE_MS = 700;
const SPEAK_MS = 500;
const HINT = "Drag a ring, or Tab to it and use the arrow keys.";
const LATE = "Waiting for Python, which is busy or out of reach. The picture has not caught up.";

// A control must not move what cannot be seen. But under a pressed pointer the page must hold still,
// and so it must when the focus only comes back from another window.
function keepInView(figure, controls, panel) {
  let pressed = false;
  const show = () => figure.scrollIntoView({ block: "nearest" });
  controls.addEventListener("pointerdown", () => (pressed = true), { capture: true });
  for (const end of ["pointerup", "pointerleave"]) controls.addEventListener(end, () => (pressed = false));
  controls.addEventListener("focusin", ({ relatedTarget }) => relatedTarget && !pressed && requestAnimationFrame(show));
  controls.addEventListener("keydown", ({ key }) => key in ARROWS && show());
  panel.addEventListener("click", show);
}

// `source.ask(state, likely, passed)` is to answer with `showFrame`, and `source.point(drag)` with
// `showState` too. `likely` lists the states that may come next, as does `source.expect(likely)`
// before any move. One of the states `passed` may be shown until the right frame comes.
// `source.late` and `source.hint` may replace the words above.
function play(scene, source) {
  let state = scene.start;
  let drawn = scene.start;
  let gliding, late, pause, underHand;

  const background = make("div");
  background.innerHTML = scene.background;
  const moving = make("div", { class: "moving" });
  const picture = make("div", { role: "img", "aria-label": scene.description }, background, moving);
  const stage = make("div", { class: "stage" }, picture);
  const panel = make("div", { class: "panel" });
  const everything = make("fieldset", {}, panel, stage);
  const notice = make("div", { class: "notice", "aria-live": "polite" });
  const spoken = make("div", { class: "spoken", role: "status" });

  const controls = scene.controls.map((spec, number) => {
    const held = spec.name;
    const set = (value, { dragged, ring } = {}) => {
      cancelAnimationFrame(gliding);
      const next = { ...state, [held]: value };
      const was = state[held];
      ask(next, dragged ? [] : neighbours(scene, next, { held, was, ring }), passedOver(spec, next, was));
    };
    const [element, show] = CONTROLS[spec.kind](spec, set, () => state[spec.name]);
    element.dataset.control = number;
    onApproach(element, (target) => neighbours(scene, state, { held, ring: [...element.children].indexOf(target) }));
    (spec.kind === "handles" ? stage : panel).append(element);
    return { ...spec, element, show };
  });

  if (scene.drag) {
    const area = overAxes(scene.drag, "drag");
    const at = (event) => toData(scene.drag, pointerIn(area, event));
    const steered = controls.find(({ name }) => name === scene.drag.slider);
    onDrag(area, steered.element.querySelector("input"), (press) => {
      cancelAnimationFrame(gliding);
      const began = { from: at(press), state };
      return (event) => source.point({ ...began, to: at(event), time: event.timeStamp });
    });
    area.onpointerup = () => source.expect(neighbours(scene, state, { held: steered.name }));
    picture.after(area);
  }

  if (!panel.childElementCount) panel.append(source.hint ?? HINT);
  const showMe = make("button", { class: "show-me" }, "Show me");
  const reset = make("button", { class: "reset" }, "Reset");
  showMe.hidden = same(scene.start, scene.end);
  const shownWay = () => wayTo(scene.end, matchMedia("(prefers-reduced-motion)").matches ? 1 : GLIDE_STEPS);
  showMe.onclick = () => glide(shownWay());
  reset.onclick = () => glide([scene.start]);
  onApproach(showMe, shownWay);
  panel.append(make("span", { class: "actions" }, showMe, reset));

  // Only a pointer that moves counts: the page may scroll under one that lies still.
  function onApproach(element, likely) {
    const notify = ({ target }) => {
      underHand = target;
      source.expect(likely(target));
    };
    element.addEventListener("pointermove", (event) => event.target === underHand || event.buttons || notify(event));
    element.addEventListener("pointerleave", () => (underHand = null));
    for (const sign of ["focusin", "pointerup"]) element.addEventListener(sign, notify);
  }

  function same(one, other) {
    return keyOf(scene, one) === keyOf(scene, other);
  }

  function ask(wanted, likely, passed) {
    showState(wanted);
    source.ask(wanted, likely, passed);
  }

  // The states that a glide passes through, with its end. It starts and stops gently.
  function wayTo(to, steps) {
    const passed = Array.from({ length: steps - 1 }, (_, step) => {
      const part = (1 - Math.cos((Math.PI * (step + 1)) / steps)) / 2;
      const between = ({ name, kind }) => [name, BETWEEN[kind]?.(state[name], to[name], part) ?? to[name]];
      return Object.fromEntries(controls.map(between));
    });
    return [...passed, to];
  }

  function glide(way) {
    const began = performance.now();
    const step = () => {
      const place = Math.min(way.length - 1, Math.floor((way.length * (performance.now() - began)) / GLIDE_MS));
      ask(way[place], way.slice(place + 1));
      if (place < way.length - 1) gliding = requestAnimationFrame(step);
    };
    cancelAnimationFrame(gliding);
    step();
  }

  function showState(next) {
    state = next;
    controls.forEach(({ name, show }) => show(state[name]));
    if (same(state, drawn)) stopWaiting();
    else late ??= setTimeout(sayLate, LATE_MS);
  }

  // Old numbers beside new settings would be wrong numbers, so they are taken away.
  function sayLate() {
    stage.classList.add("late");
    spoken.textContent = "";
    notice.replaceChildren(make("p", {}, source.late ?? LATE));
  }

  function stopWaiting() {
    clearTimeout(late);
    late = null;
    if (!stage.classList.contains("late")) return;
    stage.classList.remove("late");
    notice.replaceChildren();
  }

  function showFrame(svg, itsState) {
    moving.innerHTML = svg;
    drawn = itsState;
    stopWaiting();
    showState(state);
    // A screen reader hears the figure's moving numbers once the hand has come to rest.
    clearTimeout(pause);
    const words = () => [...moving.querySelectorAll("text")].map((text) => text.textContent);
    pause = setTimeout(() => (spoken.textContent = words().join(". ")), SPEAK_MS);
  }

  // No more frames will come: the controls go back to the picture that is showing, and stay there.
  function sleep(explanation) {
    cancelAnimationFrame(gliding);
    showState(drawn);
    everything.disabled = true;
    notice.replaceChildren(explanation);
  }

  // The shadow root keeps matplotlib's styles and ids out of the page.
  const element = make("div", { class: "pcalib-live", style: `max-width:${scene.width}px` });
  element.attachShadow({ mode: "open" }).append(make("style", {}, scene.style), notice, everything, spoken);
  keepInView(element, everything, panel);
  showFrame(scene.first, scene.start);
  return { element, showState, showFrame, sleep };
}
