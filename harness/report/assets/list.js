// The summary, the list of scenarios, and the keys. This file starts the page.

const ORDER = ["failed", "could not tell", "known bug", "passed"];
const summaries = [...document.querySelectorAll("[data-summary]")]
  .map((element) => ({ ...JSON.parse(element.textContent), packed: element.nextElementSibling }))
  .sort((a, b) => ORDER.indexOf(a.outcome) - ORDER.indexOf(b.outcome));
const state = { outcome: null, listed: summaries, open: null, view: null };

function drawSummary() {
  const counts = ORDER.map((outcome) => [outcome, summaries.filter((one) => one.outcome === outcome).length]);
  const present = counts.filter(([, count]) => count > 0);
  const tally = present.map(([outcome, count]) =>
    outcome === "known bug" ? counted(count, outcome) : `${grouped(count)} ${outcome}`,
  );
  const seconds = summaries.reduce((sum, one) => sum + one.seconds, 0);
  const started = RUN.name.replace(/^(\d{4}-\d\d-\d\d)_(\d\d)-(\d\d)-(\d\d).*/, "$1 $2:$3:$4 UTC");
  const verdict = tally.join(", ") || "Nothing ran";
  document.title = `${verdict} · mud-harness`;
  fill(byId("verdict"), verdict);
  fill(byId("run"), `mud-harness  ·  ${counted(summaries.length, "scenario")}  ·  ${duration(seconds)} in all  ·  ${started}`);
  fill(byId("bar"), present.map(([outcome, count]) => html("span", { class: OUTCOMES[outcome].style, style: `flex:${count}` })));
  const labels = ["All", ...present.map(([outcome]) => [sign(outcome), ` ${outcome}`])];
  fill(byId("outcomes"), choices("Verdict", labels, 0, (index) => {
    state.outcome = present[index - 1]?.[0] ?? null;
    applyFilter();
  }));
}

function drawList() {
  for (const summary of summaries) {
    summary.tags = summary.tags.map((tag) => (tag.startsWith("@") ? tag : `@${tag}`));
    summary.words = [summary.name, summary.feature, summary.location, summary.headline, ...summary.tags].join(" ").toLowerCase();
    summary.link = html("a", { href: `#${encodeURIComponent(summary.id)}`, tabindex: -1 },
      sign(summary.outcome),
      html("span", { class: "name" }, summary.name || "Unnamed scenario"),
      html("span", { class: "quiet time" }, duration(summary.seconds)),
      html("span", { class: "quiet note" }, summary.headline || summary.location));
  }
  fill(byId("scenarios"), summaries.map((summary) => html("li", {}, summary.link)));
}

function applyFilter() {
  const words = byId("filter").value.toLowerCase().split(/\s+/);
  const fits = (one) => [null, one.outcome].includes(state.outcome) && words.every((word) => one.words.includes(word));
  for (const summary of summaries) summary.link.parentNode.hidden = !fits(summary);
  state.listed = summaries.filter(fits);
  const filtered = state.listed.length < summaries.length;
  fill(byId("shown"), filtered && `${grouped(state.listed.length)} of ${counted(summaries.length, "scenario")}`);
  if (state.listed.length && !state.listed.includes(state.open)) go(state.listed[0]);
}

// Unlike a click, moving by key or by filter leaves no trail in the browser's history.
function go(summary) {
  location.replace(summary.link.hash);
  openScenario(summary);
}

// Only one scenario's link is a tab stop, or Tab would have to cross the whole list.
function leaveScenario() {
  const { link } = state.open ?? summaries[0];
  link.removeAttribute("aria-current");
  link.setAttribute("tabindex", -1);
}

async function openScenario(summary) {
  if (summary === state.open) return;
  leaveScenario();
  summary.link.setAttribute("aria-current", "page");
  summary.link.setAttribute("tabindex", 0);
  summary.link.scrollIntoView({ block: "nearest" });
  state.open = summary;
  const main = byId("scenario");
  main.setAttribute("aria-busy", true);
  try {
    const timeline = await unpack(summary);
    if (summary !== state.open) return;
    state.view = new ScenarioView(summary, timeline);
    state.view.showIn(main);
  } catch (error) {
    state.view = null;
    fill(main, html("p", { class: "message unknown" }, `${summary.id}/timeline.json cannot be shown: ${error.message}`));
  }
  main.setAttribute("aria-busy", false);
}

function openCoverage() {
  leaveScenario();
  state.open = state.view = null;
  fill(byId("scenario"), coverageView()).setAttribute("aria-busy", false);
  summaries[0].link.setAttribute("tabindex", 0);
}

function openFromAddress() {
  if (COVERAGE?.files.length && location.hash === byId("coverage").hash) return openCoverage();
  const summary = summaries.find((one) => one.link.hash === location.hash) ?? summaries[0];
  if (summary) openScenario(summary);
  else fill(byId("scenario"), html("p", { class: "quiet" }, "This run holds no scenarios."));
}

function moveInList(by) {
  const summary = state.listed[clamp(state.listed.indexOf(state.open) + by, 0, state.listed.length - 1)];
  if (!summary) return;
  go(summary);
  summary.link.focus();
}

function actionFor({ key, target, shiftKey }) {
  if (target === byId("filter") && ["Enter", "ArrowDown"].includes(key)) return () => moveInList(0);
  if (target.matches("input[type=search]")) return null;
  const inList = byId("scenarios").contains(target);
  const playback = state.view?.playback;
  const stride = shiftKey ? 10 : 1;
  if (key === "/") return () => byId("filter").select();
  if (key === "j" || (inList && key === "ArrowDown")) return () => moveInList(1);
  if (key === "k" || (inList && key === "ArrowUp")) return () => moveInList(-1);
  if (playback && key === "ArrowLeft") return () => playback.show(playback.turn - stride);
  if (playback && key === "ArrowRight") return () => playback.show(playback.turn + stride);
  return null;
}

function onKey(event) {
  const action = event.ctrlKey || event.metaKey || event.altKey ? null : actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
}

drawSummary();
drawCoverageLink();
drawList();
openFromAddress();
byId("filter").addEventListener("input", applyFilter);
byId("theme").addEventListener("click", switchTheme);
addEventListener("hashchange", openFromAddress);
addEventListener("keydown", onKey);
addEventListener("resize", () => state.view?.playback?.redraw());
