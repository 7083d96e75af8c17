// Plays a live figure from a kernel. It follows player.js and linked.js in one script.

function render({ model, el }) {
  const sender = (trait) => (value) => {
    model.set(trait, value);
    model.save_changes();
  };
  const player = play(model.get("scene"), { ask: sender("state"), point: sender("pointer") });
  const showState = () => player.showState(model.get("state"));
  const showFrame = () => player.showFrame(model.get("frame").svg, model.get("frame").state);
  model.on("change:state", showState);
  model.on("change:frame", showFrame);
  showState();
  showFrame();
  whenAsleep(model, () => player.sleep(wakingNote("This figure")));
  shareKeys(el);
  el.append(player.element);
}

export default { render };
