// Outputs whose Python is gone or has not been run, and the button that runs it.

import { markPaper } from "./paper.js";

const ERROR = "application/vnd.jupyter.error";

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function note(...words) {
  const button = element("button", { className: "pcalib-wake" }, "Run them now");
  // Or JupyterLab would take Enter from the button.
  button.onkeydown = (event) => {
    if (event.key === "Enter" && !event.shiftKey) event.stopPropagation();
  };
  return element("p", { className: "pcalib-asleep" }, ...words, " ", button);
}

// The stored picture shows the answer, so the one of the start is preferred.
function pictureOf({ data, metadata }) {
  if (!data["image/png"]) return [];
  const { width, alt = "" } = metadata["image/png"] ?? {};
  const src = `data:image/png;base64,${metadata.pcalib?.start ?? data["image/png"]}`;
  const picture = element("img", { src, alt, className: "pcalib-still", ...(width && { width }) });
  markPaper(picture);
  return [picture];
}

export function showAsleep(node, output) {
  const what = output.data["image/png"] ? "This figure" : "This part of the page";
  const words = `${what} is asleep. To wake it, run the cells above it and then its own.`;
  node.replaceChildren(note(words), ...pictureOf(output));
}

// ipywidgets writes bare text while it has no widget to show, and clears the node when it has one.
export function standInForWidget(node, output, isOnItsWay) {
  const observer = new MutationObserver(() => {
    if (node.firstChild?.nodeType !== Node.TEXT_NODE) return;
    if (isOnItsWay && !node.textContent.startsWith("Error")) node.replaceChildren(...pictureOf(output));
    else showAsleep(node, output);
  });
  observer.observe(node, { childList: true });
}

function defines(source, name) {
  const ways = [
    `(from|import) .*\\b${name}\\b`,
    `(def|class) ${name}\\b`,
    `for [^:]*\\b${name}\\b.* in `,
    `([\\w(][\\w, ()]*[ (])?${name}\\b[\\w, ()]*=[^=]`,
  ];
  const unfolded = source.replace(/import \([^)]*/g, (names) => names.replaceAll("\n", " "));
  return new RegExp(`^(${ways.join("|")})`, "m").test(unfolded);
}

const outputsOf = ({ outputs }) => Array.from({ length: outputs?.length ?? 0 }, (_, i) => outputs.get(i));

// Any other NameError is a slip of the learner's, which Python's own message explains better.
export function missingNameNote(output, cells) {
  const { ename, evalue } = output.data[ERROR] ?? {};
  const name = ename === "NameError" && /^name '(\w+)' is not defined/.exec(evalue)?.[1];
  if (!name) return;
  const place = [...cells].findIndex((cell) => outputsOf(cell).includes(output));
  const above = [...cells].slice(0, Math.max(place, 0)).filter((cell) => cell.type === "code");
  if (!above.some((cell) => defines(cell.sharedModel.getSource(), name))) return;
  const words = " comes from a cell above, which has not been run or did not finish. Run the cells above, then this one.";
  return note(element("code", {}, name), words);
}

// Runs the notebook down to the cell that was clicked, and shows that cell or the first to fail.
export async function wake({ content: notebook, sessionContext }, clicked, commands) {
  const cell = notebook.widgets.find(({ node }) => node.contains(clicked));
  if (sessionContext.hasNoKernel) await sessionContext.startKernel();
  const wanted = notebook.widgets.slice(0, notebook.widgets.indexOf(cell) + 1);
  notebook.activeCellIndex = wanted.length - 1;
  notebook.deselectAll();
  wanted.forEach((each) => notebook.select(each));
  await commands.execute("notebook:run-cell");
  const hasFailed = ({ model }) => outputsOf(model).some(({ type }) => type === "error");
  await notebook.scrollToCell(wanted.find(hasFailed) ?? cell);
}
