// A button that sends one file to Python, and a line that says which file is in use.

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const button = (textContent, onclick) =>
  make("button", { textContent, onclick, className: "jupyter-button", style: "margin-right:0.6em" });

function render({ model, el }) {
  const input = make("input", { type: "file", accept: model.get("accept"), hidden: true });
  const choose = button("Upload a table…", () => input.click());
  const forget = button("Forget the upload", () => model.send({ forget: true }));
  const status = make("span", { role: "status", className: "mathjax_ignore" });

  input.onchange = async () => {
    const [file] = input.files;
    if (!file) return;
    status.textContent = "Sending… If this stays, run the cell again and choose the file once more.";
    // The server would drop the connection without a word, so a large file is never sent.
    const buffers = file.size > model.get("most_bytes") ? [] : [await file.arrayBuffer()];
    model.send({ name: file.name }, undefined, buffers);
    input.value = "";
  };
  model.on("msg:custom", (reply) => (status.textContent = reply.status));
  status.textContent = model.get("status");

  el.classList.add("pcalib-upload");
  el.dataset.lmSuppressShortcuts = "true";
  el.append(input, choose, forget, status);
}

export default { render };
