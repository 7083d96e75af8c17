// Marks the test that holds this script. The tab keeps the answers, and the browser the scores.
((test) => {
  const part = (name) => test.querySelector("." + name);
  const questions = [...test.querySelectorAll("fieldset")];
  const key = "pcalib-test-" + test.dataset.name;

  // A browser may refuse to store anything. The test is still marked.
  function recall(storage, otherwise) {
    try {
      return JSON.parse(window[storage].getItem(key)) ?? otherwise;
    } catch {
      return otherwise;
    }
  }
  function keep(storage, value) {
    try {
      window[storage].setItem(key, JSON.stringify(value));
    } catch {}
  }

  const blank = () => ({ answers: questions.map(() => null), handedIn: null });
  let sitting = recall("sessionStorage", blank());
  const isRight = (question, place) => sitting.answers[place] === question.dataset.right;
  const day = (time) => new Date(time).toLocaleDateString("en-GB", { dateStyle: "long" });
  const told = (past) => past.score + " of " + past.outOf + " on " + day(past.time);

  function showQuestion(question, place) {
    for (const option of question.querySelectorAll("input")) {
      option.checked = option.value === sitting.answers[place];
      option.disabled = Boolean(sitting.handedIn);
    }
    const answer = question.querySelector("details");
    const right = isRight(question, place);
    const verdict = right ? "✓ Right." : sitting.answers[place] ? "✗ Not so." : "Left blank.";
    answer.hidden = !sitting.handedIn;
    answer.open = false;
    answer.classList.toggle("right", right);
    answer.querySelector("summary strong").textContent = verdict;
  }

  function showResult(earlier) {
    const score = questions.filter(isRight).length;
    part("score").textContent = "You got " + score + " of " + questions.length + " right.";
    part("before").textContent = earlier.length ? "The first time, you got " + told(earlier[0]) + "." : "";
    part("advice").textContent =
      score < questions.length ? "These lessons teach what you missed:" : "There is nothing to revisit.";
    for (const line of part("result").querySelectorAll("li")) {
      const missed = questions.flatMap((question, place) =>
        question.dataset.lesson === line.dataset.lesson && !isRight(question, place) ? [place + 1] : [],
      );
      line.hidden = !missed.length;
      line.lastChild.textContent = (missed.length > 1 ? " (questions " : " (question ") + missed.join(", ") + ")";
    }
  }

  function show() {
    const earlier = recall("localStorage", []).filter((past) => past.time !== sitting.handedIn);
    part("earlier").hidden = !earlier.length;
    part("earlier").textContent = "Your earlier scores: " + earlier.map(told).join("; ") + ".";
    part("count").textContent = sitting.answers.filter(Boolean).length + " of " + questions.length + " answered";
    part("hand-in").hidden = part("count").hidden = Boolean(sitting.handedIn);
    part("result").hidden = !sitting.handedIn;
    questions.forEach(showQuestion);
    showResult(earlier);
    keep("sessionStorage", sitting);
  }

  test.addEventListener("change", (event) => {
    sitting.answers[questions.indexOf(event.target.closest("fieldset"))] = event.target.value;
    show();
  });
  part("hand-in").onclick = () => {
    sitting.handedIn = Date.now();
    const result = { time: sitting.handedIn, score: questions.filter(isRight).length, outOf: questions.length };
    keep("localStorage", [...recall("localStorage", []), result]);
    show();
    part("result").focus();
    part("score").scrollIntoView({ block: "center" });
  };
  part("again").onclick = () => {
    sitting = blank();
    show();
    test.querySelector("input").focus();
  };
  part("asleep").remove();
  show();
})(document.currentScript.parentNode);
