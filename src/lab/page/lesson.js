// A lesson's steps: guess, then explain, fix and the challenge. The charts stay hidden until the guess.
import { byId, make, withCode } from "./dom.js";

/** @typedef {import("./api.js").Lesson} Lesson */

const STEPS = ["guess", "explain", "fix", "challenge"];
const guessButton = /** @type {HTMLButtonElement} */ (byId("guess"));
/** @type {Lesson | undefined} */
let lesson;

/** @param {string} id @param {import("./api.js").Paragraph[]} paragraphs */
function write(id, paragraphs) {
  byId(id).replaceChildren(
    ...paragraphs.map(({ text, arithmetic }) =>
      arithmetic
        ? make("pre", {}, ...text.split("\n").map((line) => make("span", {}, line)))
        : make("p", {}, ...withCode(text)),
    ),
  );
}

/** @param {string} id @param {string[]} items */
function list(id, items) {
  byId(id).replaceChildren(...items.map((item) => make("li", {}, item)));
}

/** @param {boolean} veiled */
function veil(veiled) {
  byId("veil").hidden = !veiled;
  for (const id of ["output", "controls", "headline"]) byId(id).hidden = veiled;
  for (const id of ["pin", "explain", "download"]) byId(id).toggleAttribute("disabled", veiled);
}

/** @param {string} step */
function goTo(step) {
  for (const each of STEPS) byId(`step-${each}`).hidden = each !== step;
  for (const tab of document.querySelectorAll(".steps button"))
    tab.ariaCurrent = tab.getAttribute("data-step") === step ? "step" : null;
  if (step !== "guess") veil(false);
}

function judgeGuess() {
  if (!lesson?.choices.length) return byId("verdict").replaceChildren();
  const guess = [...byId("choices").querySelectorAll("input")].findIndex((input) => input.checked);
  const isRight = guess === lesson.right;
  const lead = isRight ? "Right." : `You guessed: ${lesson.choices[guess]}.`;
  byId("verdict").className = isRight ? "notice good" : "notice";
  byId("verdict").replaceChildren(
    guess < 0 ? "" : `${lead} `,
    "The answer: ",
    make("strong", {}, ...withCode(lesson.choices[lesson.right])),
  );
}

/** @param {Lesson | undefined} next @param {string} step */
export function show(next, step) {
  lesson = next;
  byId("lesson").hidden = !lesson;
  veil(lesson !== undefined);
  if (!lesson) return;
  byId("lesson-title").textContent = lesson.title;
  write("intro", lesson.intro);
  byId("question").replaceChildren(...withCode(lesson.question));
  byId("choices").replaceChildren(
    ...lesson.choices.map((choice) =>
      make("label", {}, make("input", { type: "radio", name: "guess" }), make("span", {}, ...withCode(choice))),
    ),
  );
  guessButton.disabled = true;
  write("explain-text", lesson.explain);
  // A graded exercise may be a challenge alone.
  const lacks = { guess: !lesson.choices.length, explain: !lesson.explain.length, fix: !lesson.fix.length };
  for (const [name, isAbsent] of Object.entries(lacks))
    for (const button of document.querySelectorAll(`[data-step=${name}]`)) button.toggleAttribute("hidden", isAbsent);
  write("fix-text", lesson.fix);
  write("task", [...(lacks.guess ? lesson.intro : []), ...lesson.task]);
  list("may-change", lesson.mayChange);
  list("goals", lesson.goals);
  judgeGuess();
  goTo(lacks.guess ? "challenge" : step);
}

/** @param {import("./api.js").Reply | null} reply */
export function showGrade(reply) {
  byId("grade").replaceChildren();
  if (!reply) return;
  const reasons = reply.error ? [reply.error.message] : (reply.failures ?? []);
  const verdict = make("strong", {}, reply.passed ? "Passed." : "Not yet.");
  const className = reply.passed ? "notice good" : "notice bad";
  byId("grade").append(make("p", { className }, verdict, ...reasons.map((reason) => `\n${reason}`)));
}

/** @param {string} step @param {Element} button */
function onClickGoTo(step, button) {
  button.addEventListener("click", () => {
    judgeGuess();
    goTo(step);
    // A button that has just hidden itself hands the focus on.
    if (button.closest(".steps")) return;
    byId(`step-${step}`).focus({ preventScroll: true });
    byId("lesson-title").scrollIntoView({ block: "nearest" });
  });
}

for (const button of document.querySelectorAll("[data-step]")) onClickGoTo(button.getAttribute("data-step") ?? "", button);
onClickGoTo("explain", guessButton);
byId("choices").addEventListener("change", () => (guessButton.disabled = false));
