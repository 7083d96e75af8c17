// The browser's half of a LinkedWidget, and the one place that reaches into ipywidgets' own model.

const GONE = ["restarting", "autorestarting", "terminating", "dead"];

// Keeps a widget listening to its kernel, and calls `sleep` once when that can no longer answer.
async function whenAsleep(model, sleep) {
  const widget = await model.widget_manager.get_model(model.get("model"));
  // If the page is busy for two seconds while a widget loads, as under Run All on a slow computer,
  // anywidget drops every later message from the kernel. Hand them to ipywidgets' model instead.
  const plainModel = Object.getPrototypeOf(Object.getPrototypeOf(widget));
  widget.comm?.on_msg((message) => plainModel._handle_comm_msg.call(widget, message));

  // ipywidgets notices a restart, but neither a crash nor a shutdown.
  const { kernel } = model.widget_manager;
  const stop = () => (widget.comm_live = false);
  kernel?.statusChanged?.connect((_, status) => GONE.includes(status) && stop());
  kernel?.disposed?.connect(stop);
  await new Promise((resolve) => {
    const look = () => widget.comm_live || resolve();
    widget.on("comm_live_update", look);
    look();
  });
  sleep();
}

// A line on how to wake `what`. The course's JupyterLab extension makes the button work.
function wakingNote(what) {
  const note = Object.assign(document.createElement("p"), { className: "pcalib-asleep" });
  note.append(`${what} is asleep: Python has stopped or restarted. `);
  note.append("To wake it, run the cells above it and then its own. ");
  if ("pcalibWakes" in document.body.dataset) {
    const wake = { className: "pcalib-wake", textContent: "Run them now" };
    note.append(Object.assign(document.createElement("button"), wake));
  }
  return note;
}

// A notebook takes bare keys for commands, some of which cut cells, so they stop at the widget.
// Shift+Enter, Ctrl+S and their like go through, and Escape leaves the widget for its cell.
function shareKeys(element) {
  element.addEventListener("keydown", (event) => {
    const { key, shiftKey, ctrlKey, metaKey, altKey } = event;
    if (key === "Escape") element.closest(".jp-Cell")?.focus({ preventScroll: true });
    else if (!(ctrlKey || metaKey || altKey || (shiftKey && key === "Enter"))) event.stopPropagation();
  });
}
