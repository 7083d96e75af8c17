// The browser's half of a live figure: it shows SVG and reports the controls. It does no statistics.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const clamp = (fraction) => Math.min(1, Math.max(0, fraction));
const toData = ({ x, y }, [across, up]) => [x[0] + across * (x[1] - x[0]), y[0] + up * (y[1] - y[0])];
const toFractions = ({ x, y }, [a, b]) => [(a - x[0]) / (x[1] - x[0]), (b - y[0]) / (y[1] - y[0])];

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

function onDrag(element, begin) {
  element.onpointerdown = (press) => {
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
    inputs.forEach((input, i) => {
      input.oninput = () => set(input.checked ? [...get(), i] : get().filter((other) => other !== i));
    });
    return [element, (ticked) => inputs.forEach((input, i) => (input.checked = ticked.includes(i)))];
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
      const moveTo = (fractions) => set(get().with(i, toData(spec, fractions)));
      onDrag(ring, () => (event) => moveTo(pointerIn(area, event)));
      ring.onkeydown = (event) => {
        if (!(event.key in ARROWS)) return;
        event.preventDefault();
        const step = event.shiftKey ? 0.1 : 0.01;
        moveTo(toFractions(spec, get()[i]).map((f, axis) => clamp(f + step * ARROWS[event.key][axis])));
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

// If the page is busy for two seconds while a widget loads, as under Run All on a slow computer,
// anywidget drops every later message from the kernel. Hand them to ipywidgets' own model instead.
async function keepListening(model) {
  const widget = await model.widget_manager.get_model(model.get("model"));
  const plainModel = Object.getPrototypeOf(Object.getPrototypeOf(widget));
  widget.comm?.on_msg((message) => plainModel._handle_comm_msg.call(widget, message));
}

function render({ model, el }) {
  keepListening(model);
  const scene = model.get("scene");
  const send = (trait, value) => {
    model.set(trait, value);
    model.save_changes();
  };

  const background = make("div");
  const moving = make("div", { class: "moving" });
  background.innerHTML = scene.background;
  const picture = make("div", { role: "img", "aria-label": scene.description }, background, moving);
  const stage = make("div", { class: "stage" }, picture);
  const panel = make("div", { class: "panel" });
  const spoken = make("div", { class: "spoken", role: "status" });

  if (scene.drag) {
    const area = overAxes(scene.drag, "drag");
    const at = (event) => toData(scene.drag, pointerIn(area, event));
    onDrag(area, (press) => {
      const began = { from: at(press), state: model.get("state") };
      return (event) => send("pointer", { ...began, to: at(event), time: event.timeStamp });
    });
    stage.append(area);
  }

  const shows = scene.controls.map((spec, number) => {
    const get = () => model.get("state")[spec.name];
    const set = (value) => send("state", { ...model.get("state"), [spec.name]: value });
    const [element, show] = CONTROLS[spec.kind](spec, set, get);
    element.dataset.control = number;
    (spec.kind === "handles" ? stage : panel).append(element);
    return () => show(get());
  });
  if (!panel.childElementCount) panel.append("Drag a ring, or Tab to it and use the arrow keys.");
  const reset = make("button", { class: "reset" }, "Reset");
  reset.onclick = () => send("state", scene.start);
  const showMe = make("button", { class: "show-me" }, "Show me");
  showMe.onclick = () => send("state", scene.end);
  panel.append(showMe, reset);

  let pause;
  const showState = () => shows.forEach((show) => show());
  const showFrame = () => (moving.innerHTML = model.get("frame"));
  // A screen reader hears the figure's moving numbers once the hand has come to rest.
  const speak = () => {
    clearTimeout(pause);
    const words = () => [...moving.querySelectorAll("text")].map((text) => text.textContent);
    pause = setTimeout(() => (spoken.textContent = words().join(". ")), 500);
  };
  model.on("change:state", showState);
  model.on("change:frame", showFrame);
  model.on("change:frame", speak);
  showState();
  showFrame();

  // The shadow root keeps matplotlib's styles and ids out of the page. The attribute keeps
  // JupyterLab from taking the arrow keys.
  const host = make("div", { class: "pcalib-live", "data-lm-suppress-shortcuts": "true" });
  host.style.maxWidth = `${scene.width}px`;
  host.attachShadow({ mode: "open" }).append(make("style", {}, scene.style), panel, stage, spoken);
  el.append(host);
}

export default { render };
