// Starts a deck: typesets it, fits each slide to the screen, and shares the keys with the figures.

const [WIDTH, HEIGHT] = [1280, 720];
const SMALLEST_SCALE = 0.5;
const NARROWEST_FIGURE = 640;
const DESCENDER = 6;
const CODE_SIZE = 30;

const loaded = new Promise((resolve) => addEventListener("load", resolve));
const overflows = (box) => box.scrollHeight > box.clientHeight + DESCENDER || box.scrollWidth > box.clientWidth + 1;

// Code and tables are as large as their width allows, and a live figure as the height that is left.
// After that, the type gives way.
function fit(slide) {
  slide.style.display = "block";
  const sheet = slide.querySelector(".sheet");
  const crowded = () => [sheet, ...sheet.querySelectorAll(".body, .shown, pre")].some(overflows);
  for (const code of sheet.querySelectorAll("pre, .dataframe")) {
    const tooWide = () => code.scrollWidth > code.parentElement.clientWidth || overflows(code);
    for (let size = CODE_SIZE; tooWide() && size > CODE_SIZE / 2; size--) code.style.setProperty("--most", `${size}px`);
  }
  for (const figure of sheet.querySelectorAll(".recorded")) {
    for (let width = figure.clientWidth; crowded() && width >= NARROWEST_FIGURE; width -= 16) {
      figure.style.width = `${width}px`;
    }
  }
  for (let scale = 0.96; crowded() && scale >= SMALLEST_SCALE; scale -= 0.04) sheet.style.setProperty("--scale", scale);
  slide.style.display = "";
}

// A control keeps the keys that work it. PageDown, which a clicker sends, always turns the slide.
function isForTheDeck(event) {
  if (!event.composedPath) return true; // The speaker's window passes on only a key's code.
  const [target] = event.composedPath();
  if (target.matches("input[type=range], input[type=radio], select") && /^(Arrow|Home|End)/.test(event.key)) return false;
  return !(target.matches("button, select, input:not([type=range])") && /^( |Enter)$/.test(event.key));
}

function showMe(slide) {
  slide.querySelector(".pcalib-live")?.shadowRoot.querySelector(".show-me:not([hidden])")?.click();
}

async function start() {
  await Promise.all([loaded, MathJax.startup.defaultPageReady()]);
  for (const figure of document.querySelectorAll(".prediction .pcalib-live")) figure.shadowRoot.querySelector(".panel").remove();
  document.querySelectorAll(".slides > section").forEach(fit);
  await Reveal.initialize({
    width: WIDTH,
    height: HEIGHT,
    margin: 0,
    maxScale: 4,
    center: false,
    hash: true,
    controls: false,
    slideNumber: "c/t",
    transition: "none",
    scrollActivationWidth: null,
    pdfSeparateFragments: true,
    keyboardCondition: isForTheDeck,
    plugins: [RevealNotes],
  });
  Reveal.on("slidechanged", () => document.activeElement.blur());
  // So that the figure shows what the answer says, even to a lecturer who has only a clicker.
  Reveal.on("fragmentshown", ({ fragment }) => fragment.matches(".shows-me") && showMe(Reveal.getCurrentSlide()));
}

window.MathJax = {
  tex: { inlineMath: [["$", "$"]] },
  options: { enableMenu: false, ignoreHtmlClass: "notes|recorded|dataframe" },
  startup: { pageReady: start },
};
