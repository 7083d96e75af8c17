// The elements for each kind of control in controls.py.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const clamp = (fraction) => Math.min(1, Math.max(0, fraction));
const toData = ({ x, y }, [across, up]) => [x[0] + across * (x[1] - x[0]), y[0] + up * (y[1] - y[0])];
const toFractions = ({ x, y }, [a, b]) => [(a - x[0]) / (x[1] - x[0]), (b - y[0]) / (y[1] - y[0])];
const toggled = (ticked, i) => (ticked.includes(i) ? ticked.filter((other) => other !== i) : [...ticked, i]);

// The rings' places, once an arrow key has moved one of them.
function nudged(spec, points, ring, { key, shiftKey }) {
  const step = shiftKey ? 0.1 : 0.01;
  const fractions = toFractions(spec, points[ring]).map((f, axis) => clamp(f + step * ARROWS[key][axis]));
  return points.with(ring, toData(spec, fractions));
}

function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

// An invisible box that lies exactly over a pair of axes.
function overAxes({ box: [left, bottom, width, height] }, kind) {
  const style = Object.entries({ left, bottom, width, height }).map(([side, f]) => `${side}:${100 * f}%`);
  return make("div", { class: kind, style: style.join(";") });
}

function pointerIn(area, event) {
  const box = area.getBoundingClientRect();
  return [clamp((event.clientX - box.left) / box.width), clamp((box.bottom - event.clientY) / box.height)];
}

// The arrow keys go on where a drag leaves off, so `keyed` takes the focus and the page must not.
function onDrag(element, keyed, begin) {
  element.onmousedown = (press) => press.preventDefault();
  element.onpointerdown = (press) => {
    keyed.focus({ preventScroll: true });
    element.setPointerCapture(press.pointerId);
    element.onpointermove = begin(press);
    element.onpointermove(press);
  };
  element.onlostpointercapture = () => (element.onpointermove = null);
}

function boxes(type, { label, name, options }) {
  const inputs = options.map(() => make("input", { type, name }));
  const labels = inputs.map((input, i) => make("label", { class: "option" }, input, options[i]));
  const role = type === "radio" ? "radiogroup" : "group";
  return [make("div", { class: "control", role, "aria-label": label }, make("span", {}, label), ...labels), inputs];
}

// Each kind of control gives its element, and a function that makes the element show a state.
const CONTROLS = {
  slider({ label, options }, set) {
    const input = make("input", { type: "range", min: 0, max: options.length - 1, "aria-label": label });
    const widest = Math.max(...options.map((option) => option.length));
    const readout = make("span", { class: "readout", style: `min-width:${widest + 1}ch` });
    input.oninput = () => set(input.valueAsNumber);
    const show = (stop) => {
      input.value = stop;
      input.ariaValueText = readout.textContent = options[stop];
    };
    return [make("label", { class: "control slider" }, make("span", {}, label), input, readout), show];
  },
  buttons(spec, set) {
    const [element, inputs] = boxes("radio", spec);
    inputs.forEach((input, i) => (input.oninput = () => set(i)));
    return [element, (chosen) => (inputs[chosen].checked = true)];
  },
  ticks(spec, set, get) {
    const [element, inputs] = boxes("checkbox", spec);
    inputs.forEach((input, i) => (input.oninput = () => set(toggled(get(), i))));
    // A recording has frames for only so many ticks, or for none but its own.
    const show = (ticked) =>
      inputs.forEach((input, i) => {
        input.checked = ticked.includes(i);
        input.disabled = spec.most === 0 || (ticked.length >= spec.most && !input.checked);
      });
    return [element, show];
  },
  menu({ label, options }, set) {
    const select = make("select", {}, ...options.map((option) => make("option", {}, option)));
    select.oninput = () => set(select.selectedIndex);
    const element = make("label", { class: "control" }, make("span", {}, label), select);
    return [element, (chosen) => (select.selectedIndex = chosen)];
  },
  switch({ label }, set) {
    const input = make("input", { type: "checkbox" });
    input.oninput = () => set(input.checked);
    return [make("label", { class: "control option" }, input, label), (on) => (input.checked = on)];
  },
  handles(spec, set, get) {
    const area = overAxes(spec, "handles");
    const rings = spec.names.map((name, i) => {
      const ring = make("button", { "aria-label": `${name}: drag it, or use the arrow keys` });
      const follow = (event) => set(get().with(i, toData(spec, pointerIn(area, event))), { dragged: true });
      onDrag(ring, ring, () => follow);
      ring.onkeydown = (event) => {
        if (!(event.key in ARROWS)) return;
        event.preventDefault();
        set(nudged(spec, get(), i, event), { ring: i });
      };
      return ring;
    });
    area.append(...rings);
    const show = (points) =>
      points.forEach((point, i) => {
        const [across, up] = toFractions(spec, point);
        rings[i].style.cssText = `left:${100 * across}%;bottom:${100 * up}%`;
      });
    return [area, show];
  },
};

// The state of a control part of the way through a glide. The other kinds jump.
const mix = (from, to, part) => from + part * (to - from);
const BETWEEN = {
  slider: (from, to, part) => Math.round(mix(from, to, part)),
  handles: (from, to, part) => from.map((point, i) => point.map((x, axis) => mix(x, to[i][axis], part))),
};
