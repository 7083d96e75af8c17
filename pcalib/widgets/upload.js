// A button that sends one file to Python, and a line that says which file is in use.
// It follows engine/linked.js in one script.

const RERUN = "Now choose Run ▸ Run All Cells.";
const BY_PATH = "Give its path in the next cell instead.";

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const button = (textContent, onclick) =>
  make("button", { textContent, onclick, className: "jupyter-button", style: "margin-right:0.6em" });

function render({ model, el }) {
  const status = make("span", { role: "status", className: "mathjax_ignore", textContent: model.get("status") });
  const say = (...sentences) => (status.textContent = sentences.join(" "));
  const input = make("input", { type: "file", accept: model.get("accept"), hidden: true });
  const choose = button("Upload a table…", () => input.click());
  const forget = button("Forget the upload", () => {
    model.send({ forget: true });
    say("The upload is forgotten.", RERUN);
  });

  input.onchange = async () => {
    const [file] = input.files;
    const limit = model.get("most_bytes");
    if (!file) return;
    // The server would drop the connection without a word, so a large file is never sent.
    if (file.size > limit) {
      say(`${file.name} is over ${limit / 1e6} MB, too large to upload.`, BY_PATH);
    } else {
      model.send({ name: file.name }, undefined, [await file.arrayBuffer()]);
      say(`Uploaded: ${file.name}.`, RERUN);
    }
    input.value = "";
  };
  // Python replies only if it fails.
  model.on("msg:custom", ({ failure }) => say(failure, BY_PATH));

  el.classList.add("pcalib-upload");
  el.append(input, choose, forget, status);
  shareKeys(el);
  whenAsleep(model, () => {
    input.disabled = choose.disabled = forget.disabled = true;
    el.append(wakingNote("The upload button"));
  });
}

export default { render };
