// The lab's page and each kind of report, in one headless Chromium.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { RUNAWAY, program, root, scratchFolder, startLab } from "./support.js";

const MARKUP = "</script><b>";
const scratch = scratchFolder();
let lab, browser, page;
let problems = [];

function chromiumOnPath() {
  const found = process.env.PATH.split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
    .find(existsSync);
  assert.ok(found, "there is no chromium on PATH");
  return found;
}

before(async () => {
  lab = await startLab();
  browser = await chromium.launch({ executablePath: chromiumOnPath(), args: ["--disable-gpu", "--disable-quic"] });
  page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  const own = [lab.link, pathToFileURL(scratch).href, "data:", "blob:"];
  page.on("request", (request) => own.some((start) => request.url().startsWith(start)) || problems.push(request.url()));
});

after(async () => {
  await browser?.close();
  await lab?.stop();
  rmSync(scratch, { recursive: true });
});

// It fails on any console error and any outside request.
function cleanTest(name, body) {
  test(name, async () => {
    problems = [];
    await body();
    assert.deepEqual(problems, []);
  });
}

const answer = () => page.locator("#result .answer").first().textContent();
const shows = (selector, text) => page.locator(selector, { hasText: text }).first().waitFor();

async function changesTheAnswer(action) {
  const old = await answer();
  await action();
  await page.waitForFunction((text) => (document.querySelector("#result .answer")?.textContent ?? text) !== text, old);
}

async function openScenario(file) {
  await page.goto("about:blank");
  await page.goto(`${lab.link}#file=${file}`);
  await page.locator("#result .answer").waitFor();
}

async function downloadBy(selector) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(selector)]);
  const path = join(scratch, download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

async function assertMarkupIsText() {
  assert.ok((await page.locator("body").innerText()).includes(MARKUP));
  assert.equal(await page.locator("b", { hasText: /^planted/ }).count(), 0);
}

const overflow = () => page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);

cleanTest("a student walks through the first lesson, and hands it in", async () => {
  await page.goto(lab.link);
  await shows("#lesson-title", "memory wall");
  assert.ok(await page.isHidden("#result"));
  assert.doesNotMatch(await page.inputValue("#yaml"), /x-lesson|solution|expect/);
  await page.locator("#choices input").last().check();
  await page.click("#guess");
  await shows("#verdict", "You guessed");
  assert.match(await page.textContent("#explain-text pre"), /TB\/s += [\d.]+ ms/);
  await page.locator("#result svg").first().waitFor();
  await page.click("#step-explain .primary");
  await page.click("#step-fix .primary");
  await page.click("#check");
  await shows("#grade", "Not yet");

  const slider = page.locator("input[name='cluster.scaled.memory_bandwidth']");
  await changesTheAnswer(async () => {
    for (let step = 0; step < 3; ++step) await slider.press("ArrowRight");
  });
  await page.click("#check");
  await shows("#grade", "Passed");
  assert.match(execFileSync(program, ["lab", "--grade", "1", await downloadBy("#save")]).toString(), /passed/);
});

cleanTest("an exercise with no guess opens at its challenge, and holds a student to its price list", async () => {
  await openScenario("questions/10-design-exercise/exercise.yaml");
  await shows("#may-change", "0.90 USD/h");
  assert.ok(await page.isHidden(".steps [data-step=guess]"));
  const text = await page.inputValue("#yaml");
  await changesTheAnswer(() => page.fill("#yaml", text.replace("accelerator: l4", "accelerator: l40s")));
  await page.click("#check");
  await shows("#grade", "It must have one of");
});

cleanTest("a slider moves the charts, and a link brings back the set-up with its pinned run", async () => {
  await openScenario("serve-llama-8b.yaml");
  await page.click("#pin");
  await changesTheAnswer(() => page.locator("input[name='workload.requests.rate']").fill("0"));
  await shows("#result", /pinned/i);
  const moved = await answer();
  await page.click("#share");
  const link = await page.inputValue("#link");
  await page.goto("about:blank");
  await page.goto(link);
  await shows("#result", /pinned/i);
  assert.equal(await answer(), moved);

  const text = await page.inputValue("#yaml");
  await changesTheAnswer(() => page.fill("#yaml", text.replace("rate: 12/s", "rate: 8/s")));
  assert.equal(await page.locator("#changes code").count(), 0, "an edit wins over its slider");
});

cleanTest("a YAML error points at its line", async () => {
  await openScenario("graph-memory-wall.yaml");
  const text = await page.inputValue("#yaml");
  const line = text.split("\n").indexOf("  nodes: 1") + 1;
  await page.fill("#yaml", text.replace("  nodes: 1", "  nodse: 1"));
  await shows("#error", new RegExp(`Line ${line}: .*nodes`));
  assert.equal(await page.textContent("#gutter .wrong"), String(line));
  await page.click("#go-to-line");
  const selected = await page.$eval("#yaml", (area) => area.value.slice(area.selectionStart, area.selectionEnd));
  assert.equal(selected, "  nodse: 1");
  await page.fill("#yaml", "cluster: [\n");
  await shows("#error", "not valid YAML");
  await page.click("#reset");
  await page.locator("#error").waitFor({ state: "hidden" });
});

cleanTest("a runaway can be stopped", async () => {
  await page.fill("#yaml", RUNAWAY);
  await page.click("#stop");
  await shows("#error", "you stopped it");
});

cleanTest("a name that looks like markup stays text, on a phone too", async () => {
  await page.setViewportSize({ width: 375, height: 700 });
  await page.fill("#yaml", `base: graph-memory-wall.yaml\nname: "${MARKUP}planted"\n`);
  await shows("#result", MARKUP);
  await page.click("#explain");
  await shows("#advice", MARKUP);
  await assertMarkupIsText();
  assert.equal(await overflow(), 0);
  const report = await downloadBy("#download");
  await page.fill("#yaml", `"${MARKUP}planted": 1\n`.repeat(2));
  await shows("#error", MARKUP);
  await assertMarkupIsText();
  await page.goto(pathToFileURL(report).href);
  await assertMarkupIsText();
});

const named = join(scratch, "named.yaml");
const cases = join(scratch, "cases.jsonl");
const REPORTS = {
  run: [named],
  explain: [named],
  compare: [named, join(root, "scenarios/offers/gcp.yaml")],
  sweep: [named, "--vary", "cluster.nodes=8,16", "--vary", "workload.global_batch=128,256"],
  plan: [join(root, "scenarios/api/self-hosted.yaml"), "--set", `name=${MARKUP}planted`],
  validate: [cases],
};

for (const [command, words] of Object.entries(REPORTS)) {
  cleanTest(`the report of ${command} opens offline`, async () => {
    writeFileSync(named, `base: ${join(root, "scenarios/offers/aws.yaml")}\nname: "${MARKUP}planted"\n`);
    writeFileSync(cases, readFileSync(join(root, "validation/training.jsonl"), "utf8").split("\n").slice(0, 8).join("\n"));
    const file = join(scratch, `${command}.html`);
    const made = spawnSync(program, [command, ...words, "--html", file], { encoding: "utf8" });
    assert.equal(made.status, 0, made.stderr);
    await page.setViewportSize({ width: 375, height: 700 });
    await page.goto(pathToFileURL(file).href);
    assert.ok(await page.locator(".answer").first().isVisible());
    assert.ok((await page.locator("section[data-chart]").count()) > 0);
    assert.equal(await overflow(), 0);
    if (command !== "validate") await assertMarkupIsText();
  });
}
