// Mark one question at a time. Served, a mark goes to the gradebook; as a file, to this browser.
"use strict";
const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const REUSE_KEYS = "qwertyuio";
const STORE = `pca-course marks ${data.class} ${data.marker}`;

let question, place, draft, touched;
let sending = Promise.resolve();
let unsaved = 0;

const answer = () => question.answers[place];
const number = (value) => String(Math.round(value * 100) / 100);
const paragraphs = (text) => text.split("\n\n").map((each) => each.trim()).filter(Boolean);
const waiting = (of) => of.answers.filter((each) => !each.given).length;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function score(given) {
  const ticked = given.ticks.reduce((sum, tick) => sum + question.lines[tick].points, 0);
  return Math.min(Math.max(given.points ?? ticked, 0), question.points);
}

// Keeping marks

function send(body) {
  const headers = { "X-XSRFToken": data.xsrf };
  const request = { method: "PUT", headers, body: JSON.stringify(body), keepalive: true };
  unsaved += 1;
  const sent = sending.then(async () => {
    const response = await fetch(location.pathname, request).finally(() => (unsaved -= 1));
    const reply = await response.json().catch(() => ({}));
    if (!response.ok) throw new Error(reply.error ?? response.statusText);
    return reply;
  });
  sending = sent.catch(() => {});
  return sent;
}

const stored = () => JSON.parse(localStorage.getItem(STORE) ?? "{}");

function allMarks() {
  const marks = {};
  for (const each of data.questions) {
    const given = each.answers.filter((one) => one.given).map((one) => [one.key, one.given]);
    marks[each.id] = Object.fromEntries(given);
  }
  return marks;
}

async function keep(of, one) {
  try {
    if (data.served) return await send({ question: of.id, key: one.key, given: one.given });
    const marks = stored(); // Read afresh, since another tab may have added some.
    (marks[of.id] ??= {})[one.key] = one.given;
    localStorage.setItem(STORE, JSON.stringify(marks));
  } catch (error) {
    if (data.served) one.given = null;
    $("trouble").textContent = data.served
      ? `Answer ${of.answers.indexOf(one) + 1} of ${of.title} was not saved: ${error.message}. Is pca-course review still running?`
      : "This browser keeps nothing once it is closed. Press “Save my marks” before you stop.";
    showProgress();
  }
}

function restore() {
  try {
    const marks = stored();
    for (const each of data.questions) {
      for (const one of each.answers) one.given = marks[each.id]?.[one.key] ?? one.given;
    }
  } catch {
    // Keeping the first mark will say that this browser has no storage.
  }
}

function saveFile() {
  if (touched) give();
  restore();
  const text = JSON.stringify({ class: data.class, marker: data.marker, marks: allMarks() });
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  element("a", { href, download: `marks-${data.marker}.json` }).click();
}

function give() {
  answer().given = { ...draft, ticks: [...draft.ticks], at: Date.now() };
  touched = false;
  keep(question, answer());
}

// Showing

function show(next, index) {
  if (touched) give();
  [question, place] = [next, index];
  const one = answer();
  draft = structuredClone(one.given) ?? { ticks: [], points: null, comment: "" };
  $("question").value = question.id;
  for (const part of ["model", "prompt", "guidance"]) $(part).innerHTML = question[part];
  $("answer").innerHTML = one.html;
  $("results").innerHTML = one.results;
  $("results").parentElement.hidden = !one.results;
  $("comment").value = draft.comment;
  $("points").value = draft.points ?? "";
  $("points").max = question.points;
  showDispute(one);
  showLines();
  showDraft();
  showProgress();
  $("heading").focus({ preventScroll: true });
  scrollTo(0, 0);
}

function showProgress() {
  const who = $("names")?.checked ? `: ${answer().who}` : "";
  $("heading").textContent = `Answer ${place + 1} of ${question.answers.length}${who}`;
  const left = data.questions.reduce((sum, each) => sum + waiting(each), 0);
  const finish = data.served ? "" : " Press “Save my marks”, and send that file back.";
  $("status").textContent = left
    ? `Still to mark: ${waiting(question)} of this question, and ${left} in all.`
    : `Every answer here has its mark.${finish}`;
  data.questions.forEach((each, index) => {
    $("question").options[index].text = `${each.title} (${waiting(each)} to mark)`;
  });
}

function showDispute(one) {
  const views = one.given ? [] : one.disputed;
  const lines = views.map((view) => {
    const ticks = view.ticks.length ? `, ticking ${view.ticks.map((tick) => tick + 1).join(", ")}` : "";
    return `${view.by} gave ${number(score(view))}${ticks}. ${view.comment}`;
  });
  if (lines.length) lines.unshift("The markers disagree. Your mark will settle it.");
  else if (one.changed && !one.given) lines.push("This answer has changed since it was marked.");
  $("dispute").replaceChildren(...lines.map((textContent) => element("p", { textContent })));
  $("dispute").hidden = !lines.length;
}

function showLines() {
  const rows = question.lines.map((line, index) =>
    element(
      "label",
      {},
      element("input", { type: "checkbox", onchange: () => tick(index) }),
      element(index < 9 ? "kbd" : "span", { textContent: index < 9 ? index + 1 : "" }),
      element("span", { innerHTML: line.html }),
      element("b", { textContent: number(line.points) }),
    ),
  );
  $("lines").replaceChildren(...rows);
  $("edits")?.replaceChildren(...question.lines.map(editor));
}

function editor(line, index) {
  const text = element("input", { type: "text", value: line.text, ariaLabel: `Line ${index + 1}` });
  const ariaLabel = `Points for line ${index + 1}`;
  return element("div", {}, text, element("input", { type: "number", step: "any", value: line.points, ariaLabel }));
}

function reusable() {
  const used = question.answers.flatMap((one) => paragraphs(one.given?.comment ?? ""));
  return (question.comments = [...new Set([...question.comments, ...used])]);
}

function showDraft() {
  const boxes = $("lines").querySelectorAll("input");
  boxes.forEach((box, index) => (box.checked = draft.ticks.includes(index)));
  const state = touched || answer().given ? "" : ", not marked yet";
  $("score").textContent = `${number(score(draft))} of ${number(question.points)} points${state}`;
  const said = paragraphs(draft.comment);
  const buttons = reusable().map((comment, index) => {
    const key = REUSE_KEYS[index] ? [element("kbd", { textContent: REUSE_KEYS[index].toUpperCase() }), " "] : [];
    const ariaPressed = String(said.includes(comment));
    return element("button", { onclick: () => reuse(index), ariaPressed }, ...key, comment);
  });
  $("reuse").replaceChildren(...buttons);
}

// Judging

function change(changes) {
  Object.assign(draft, changes);
  touched = true;
  showDraft();
}

function setTicks(ticks) {
  $("points").value = "";
  change({ ticks, points: null });
}

const toggled = (list, item) => (list.includes(item) ? list.filter((each) => each !== item) : [...list, item]);

function tick(index) {
  if (index < question.lines.length) setTicks(toggled(draft.ticks, index));
}

function reuse(index) {
  const comment = reusable()[index];
  if (comment === undefined) return;
  $("comment").value = toggled(paragraphs(draft.comment), comment).join("\n\n");
  change({ comment: $("comment").value });
  $("heading").focus({ preventScroll: true });
}

function goOn() {
  // One Enter too many must not give anyone a 0.
  if (!touched && !answer().given) return ($("status").textContent = "Tick a line first, or press 0 for no points.");
  if (touched) give();
  const from = data.questions.indexOf(question);
  for (const each of [...data.questions.slice(from), ...data.questions.slice(0, from)]) {
    const ahead = each.answers.findIndex((one, index) => !one.given && (each !== question || index > place));
    const next = ahead >= 0 ? ahead : each.answers.findIndex((one) => !one.given);
    if (next >= 0) return show(each, next);
  }
  show(question, place);
}

function step(by) {
  show(question, (place + by + question.answers.length) % question.answers.length);
}

function openQuestion(next) {
  show(next, Math.max(next.answers.findIndex((one) => !one.given), 0));
}

async function applyLines() {
  const lines = [...$("edits").children].map((row) => ({
    text: row.firstChild.value,
    points: row.lastChild.valueAsNumber || 0,
  }));
  const changed = question;
  try {
    changed.lines = (await send({ question: changed.id, lines })).lines;
    $("editing").open = false;
    show(question, place);
  } catch (error) {
    $("trouble").textContent = `The rubric was not changed: ${error.message}.`;
  }
}

function onKey(event) {
  const target = event.target;
  const typing = target.matches("textarea, select, input:not([type=checkbox])");
  if (event.key === "Escape") return $("heading").focus({ preventScroll: true });
  if (event.key === "Enter") {
    const ownsEnter = target.matches("button, a, summary, select, #edits input");
    if (ownsEnter || event.repeat || (target === $("comment") && !event.ctrlKey && !event.metaKey)) return;
    event.preventDefault();
    return goOn();
  }
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  const actions = {
    0: () => setTicks([]),
    a: () => setTicks(question.lines.flatMap((line, index) => (line.points > 0 ? [index] : []))),
    c: () => $("comment").focus(),
    p: () => $("points").select(),
    arrowleft: () => step(-1),
    arrowright: () => step(1),
  };
  [..."123456789"].forEach((digit, index) => (actions[digit] = () => tick(index)));
  [...REUSE_KEYS].forEach((letter, index) => (actions[letter] = () => reuse(index)));
  if (Object.hasOwn(actions, key)) {
    event.preventDefault();
    actions[key]();
  }
}

if (data.questions.length) {
  if (!data.served) restore();
  $("question").append(...data.questions.map((each) => new Option(each.title, each.id)));
  $("question").onchange = () => openQuestion(data.questions[$("question").selectedIndex]);
  $("comment").oninput = () => change({ comment: $("comment").value });
  $("points").oninput = () => change({ points: $("points").value === "" ? null : $("points").valueAsNumber });
  $("done").onclick = goOn;
  $("back").onclick = () => step(-1);
  $("forward").onclick = () => step(1);
  $("names")?.addEventListener("change", showProgress);
  $("save")?.addEventListener("click", saveFile);
  $("apply")?.addEventListener("click", applyLines);
  $("add")?.addEventListener("click", () => $("edits").append(editor({ text: "", points: 0 }, $("edits").children.length)));
  addEventListener("keydown", onKey);
  addEventListener("pagehide", () => touched && give());
  addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
  openQuestion(data.questions.find(waiting) ?? data.questions[0]);
}
