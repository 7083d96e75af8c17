// What a notebook needs while no Python is there to help. Only how outputs are shown changes, never
// what is saved, and only in notebooks that import the course.

import { missingNameNote, showAsleep, standInForWidget, wake } from "./waking.js";
import { DARK_FILTER, markPaper } from "./paper.js";

const WIDGET = "application/vnd.jupyter.widget-view+json";
const IMPORTS_THE_COURSE = /^(from|import) (pcalib|pcacourse)\b/m;

const isOurs = (panel) =>
  [...panel.model.cells].some((cell) => IMPORTS_THE_COURSE.test(cell.sharedModel.getSource()));

function adopt(panel, commands) {
  const running = new Set();
  panel.sessionContext.iopubMessage.connect((_, { header, content }) => {
    if (header.msg_type === "comm_open") running.add(content.comm_id);
  });

  async function show(type, node, output, render) {
    const isLive = String(output.data["text/plain"]).startsWith("Live figure");
    const explanation = missingNameNote(output, panel.model.cells);
    node.classList.toggle("pcalib-explained", Boolean(explanation));
    if (explanation) return node.replaceChildren(explanation);
    // ipywidgets blanks the id of a widget that has been closed, and would then hide the output.
    const id = type === WIDGET ? output.data[WIDGET].model_id : null;
    if (id === "" || (type === "image/png" && isLive)) return showAsleep(node, output);
    if (id) standInForWidget(node, output, running.has(id));
    await render();
    if (type === "image/png") markPaper(node.querySelector("img"));
  }

  // A renderer of our own could not take ipywidgets' place, nor serve notebooks saved without it.
  const { rendermime } = panel.content;
  const createRenderer = rendermime.createRenderer.bind(rendermime);
  rendermime.createRenderer = (type) => {
    const renderer = createRenderer(type);
    const render = renderer.renderModel.bind(renderer);
    renderer.renderModel = (output) =>
      panel.model && isOurs(panel) ? show(type, renderer.node, output, () => render(output)) : render(output);
    return renderer;
  };

  panel.node.addEventListener("click", (event) => {
    if (event.composedPath()[0].matches(".pcalib-wake")) wake(panel, event.target, commands);
  });
}

function activate({ commands, docRegistry }) {
  const href = new URL("style.css", import.meta.url);
  document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
  document.body.insertAdjacentHTML("beforeend", DARK_FILTER);
  document.body.dataset.pcalibWakes = "";
  docRegistry.addWidgetExtension("Notebook", { createNew: (panel) => adopt(panel, commands) });
}

export default { id: "pca-course:plugin", autoStart: true, activate };
