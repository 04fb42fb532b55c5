// The page of one scenario: its verdict, its visits, its steps and the server's log.

const LOG_PAGE = 500;

async function unpack(summary) {
  const bytes = Uint8Array.from(atob(summary.packed.textContent), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

class ScenarioView {
  constructor(summary, timeline) {
    Object.assign(this, { summary, timeline });
    this.log = new LogView(timeline.log);
    this.stage = html("div");
    this.tabs = html("div");
  }

  showIn(main) {
    const { timeline } = this;
    fill(main, [
      this.heading(),
      timeline.message !== "" && this.message(),
      this.tabs,
      this.stage,
      html("div", { class: "columns" }, this.steps(), this.log.element),
    ]);
    main.scrollTop = 0;
    const failed = timeline.visits.findIndex((visit) => visit.checks.some((check) => !check.passed));
    this.play(Math.max(failed, 0));
    this.drawTabs();
  }

  heading() {
    const { summary, timeline } = this;
    const settings = Object.entries(timeline.settings).map(([key, value]) => `${key}=${value}`);
    const facts = [summary.feature, summary.location, duration(summary.seconds), ...summary.tags, ...settings];
    return html("div", { class: "heading" },
      html("h2", {}, summary.name, html("span", { class: `badge ${OUTCOMES[summary.outcome].style}` }, summary.outcome)),
      html("p", { class: "quiet" }, facts.filter(Boolean).join("  ·  ")));
  }

  message() {
    const { message, rerun } = this.timeline;
    // The chart shows what a table of turns does, so the table starts folded. Anything else stays in sight.
    const table = message.search(/\n\n +turn {2}/);
    const [opening, ...rest] = (table < 0 ? message : message.slice(0, table)).split("\n");
    return html("section", { id: "message", class: `message ${OUTCOMES[this.summary.outcome].style}` },
      html("p", {}, opening),
      rest.length > 0 && html("pre", {}, rest.join("\n")),
      table >= 0 && html("details", {}, html("summary", {}, "As a table"), html("pre", {}, message.slice(table + 2))),
      rerun !== "" && html("div", { class: "rerun" }, html("code", {}, rerun), copyButton(rerun)));
  }

  drawTabs() {
    const { visits } = this.timeline;
    const logins = new Map();
    const names = visits.map(({ player }) => {
      logins.set(player, (logins.get(player) ?? 0) + 1);
      return logins.get(player) > 1 ? `${player}, login ${logins.get(player)}` : player;
    });
    fill(this.tabs, visits.length > 1 && choices("Player", names, this.visit, (index) => this.play(index)));
  }

  play(index, turn) {
    const visit = this.timeline.visits[index];
    this.visit = index;
    this.playback = visit?.turns.length ? new Playback(this.timeline, visit, (shown) => this.log.mark(shown.log)) : null;
    fill(this.stage, this.playback?.element);
    this.playback?.redraw(turn ?? this.playback.firstTurn);
    if (!this.playback) this.log.mark([this.timeline.log.length - 1]);
  }

  steps() {
    const items = this.timeline.steps.map((step) => {
      const placed = step.observations.filter((seen) => seen.turn !== null);
      const seen = placed.find((candidate) => !candidate.passed) ?? placed.at(-1);
      const click = () => {
        this.play(seen.visit ?? 0, seen.turn);
        this.drawTabs();
        this.stage.scrollIntoView({ block: "nearest" });
      };
      return html("li", { class: `step-${step.status}` },
        sign(step.status),
        html("span", {}, html("b", {}, step.keyword.trim()), " ", step.text),
        seen && html("button", { type: "button", click }, `turn ${grouped(seen.turn)}`));
    });
    return html("section", { class: "card" },
      html("h3", {}, "Steps"),
      items.length ? html("ol", { id: "steps" }, items) : html("p", { class: "quiet" }, "There were no steps."));
  }
}

function copyButton(text) {
  const click = async () => {
    getSelection().selectAllChildren(button.previousSibling);
    await navigator.clipboard?.writeText(text).then(() => fill(button, "Copied"), () => fill(button, "Selected"));
  };
  const button = html("button", { type: "button", click }, "Copy");
  return button;
}

// Holds one page of the log at a time, and follows the turn that is shown.
class LogView {
  constructor(lines) {
    Object.assign(this, { lines, marked: new Set(), start: 0 });
    this.box = html("div", { id: "log", tabindex: 0, role: "group", "aria-label": "Server log" });
    this.search = html("input", { type: "search", placeholder: "Filter the log", "aria-label": "Filter the log" });
    this.search.addEventListener("input", () => this.applySearch());
    this.matches = [...lines.keys()];
    const title = html("h3", {}, "Server log ", html("small", { class: "quiet" }, counted(lines.length, "line")));
    this.element = html("section", { class: "card" }, html("div", { class: "toolbar" }, title, this.search), this.box);
  }

  applySearch() {
    const wanted = this.search.value.toLowerCase();
    this.matches = [...this.lines.keys()].filter((index) => this.lines[index][2].toLowerCase().includes(wanted));
    this.draw(0);
  }

  mark(indexes) {
    this.marked = new Set(indexes);
    const first = this.matches.findIndex((index) => this.marked.has(index));
    this.draw(first < 0 ? this.start : first - (first % LOG_PAGE));
    const line = this.box.querySelector(".marked");
    if (line) centre(this.box, line);
  }

  draw(start) {
    this.start = start;
    const later = this.matches.length - start - LOG_PAGE;
    const pager = (text, to) => {
      const click = () => {
        this.draw(to);
        this.box.scrollTop = to < start ? this.box.scrollHeight : 0;
        this.box.focus();
      };
      return html("button", { type: "button", click }, text);
    };
    const lines = this.matches.slice(start, start + LOG_PAGE).map((index) => {
      const [at, source, text] = this.lines[index];
      return html("div", { class: this.marked.has(index) ? "marked" : "" },
        html("span", { class: "quiet" }, `${gameSeconds(at).toFixed(3).padStart(8)} ${source}`),
        html("span", {}, text));
    });
    fill(this.box, [
      start > 0 && pager(counted(start, "earlier line"), start - LOG_PAGE),
      lines,
      later > 0 && pager(counted(later, "later line"), start + LOG_PAGE),
    ]);
  }
}
