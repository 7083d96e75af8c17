// Puts an excerpt under each result of Sphinx's search. search.py adds the call, with the pages' text.

function showExcerpts(pages) {
  const ENOUGH_LETTERS = 110;
  const FORMULA = /(\\\(.*?\\\))/;

  // "rotations" also finds "rotate", as the search itself does.
  function beginningOf(word) {
    let stem = new Stemmer().stemWord(word);
    while (!word.startsWith(stem)) stem = stem.slice(0, -1);
    return stem || word;
  }

  function excerpt(passages, section, terms) {
    const hits = (text) => terms.filter((term) => text.toLowerCase().includes(term)).length;
    const best = (texts) => texts.reduce((one, other) => (hits(other) > hits(one) ? other : one));
    const inSection = passages.filter(([id]) => id && id === section);
    const passage = best((inSection.length ? inSection : passages).map(([, text]) => text));
    const sentences = passage.split(/(?<=[.?!] )(?=[A-Z])/);
    const [first, ...later] = sentences.slice(sentences.indexOf(best(sentences)));
    return later.reduce((text, next) => (text.length < ENOUGH_LETTERS ? text + next : text), first);
  }

  function marked(text, terms) {
    const found = new RegExp(`((?:${terms.join("|")})\\p{L}*)`, "iu");
    const mark = (textContent) => Object.assign(document.createElement("span"), { textContent, className: "highlighted" });
    const markWords = (words) => words.split(found).map((part, odd) => (odd % 2 ? mark(part) : part));
    return text.split(FORMULA).flatMap((part, odd) => (odd % 2 ? part : markWords(part)));
  }

  addEventListener("DOMContentLoaded", () => {
    const query = new URLSearchParams(location.search).get("q") ?? "";
    const words = query.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
    const terms = words.filter((word) => ![...stopwords].includes(word)).map(beginningOf);
    const results = document.getElementById("search-results");
    const fill = () => {
      for (const link of results.querySelectorAll("li > a:only-child")) {
        const [page, section] = link.getAttribute("href").split(/\.html#?/);
        if (!pages[page]?.length) continue;
        const text = excerpt(pages[page], section, terms);
        const line = Object.assign(document.createElement("p"), { className: "context" });
        line.append(...(terms.length ? marked(text, terms) : [text]));
        link.after(line);
        if (FORMULA.test(text)) MathJax.startup.promise.then(() => MathJax.typesetPromise([line]));
      }
    };
    new MutationObserver(fill).observe(results, { childList: true, subtree: true });
    fill();
  });
}
