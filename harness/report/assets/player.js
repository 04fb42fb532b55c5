// Plays one visit back: the chart, the turn that is chosen, and the screen at its end.

const MOST_TURN_LINES = 200;

class Playback {
  // `onTurn` hears of each turn that is shown.
  constructor(timeline, visit, onTurn) {
    Object.assign(this, { timeline, onTurn, turn: 0 });
    this.visit = { ...visit, turns: withoutIdleEnd(visit) };
    this.screenAt = screenReplay(this.visit.turns, timeline.screen);
    this.chartBox = html("div", { class: "chart" });
    this.details = html("div", { id: "turn-details" });
    this.screen = html("pre", { id: "screen", tabindex: 0, "aria-label": "The game's screen" });
    this.screen.style.setProperty("--columns", timeline.screen[0]);
    this.position = html("output", { id: "turn" });
    this.slider = html("input", {
      type: "range",
      "aria-label": "Turn",
      max: this.visit.turns.length - 1,
      input: () => this.show(Number(this.slider.value)),
    });

    const vitals = vitalsOf(this.visit);
    const failure = visit.checks.find((check) => !check.passed);
    this.vital = failure?.vital ?? vitals[0];
    this.firstTurn = failure?.turn ?? this.visit.turns.length - 1;
    this.element = this.layOut(vitals);
  }

  layOut(vitals) {
    const chooseVital = (index) => {
      this.vital = vitals[index];
      this.redraw();
    };
    const stepper = (text, name, turns) =>
      html("button", { type: "button", "aria-label": name, click: () => this.show(this.turn + turns) }, text);
    const legend = ["as expected", "expected instead", "unexplained"].map((text, index) =>
      html("span", { class: `key ${["passed", "failed", "unexplained"][index]}` }, text),
    );
    return html("section", { class: "card playback" },
      html("div", { class: "toolbar" },
        choices("Vital", vitals.map(label), vitals.indexOf(this.vital), chooseVital),
        html("div", { class: "legend quiet", "aria-hidden": true }, legend)),
      this.chartBox,
      html("div", { class: "scrubber" },
        stepper("‹", "Previous turn", -1), this.slider, stepper("›", "Next turn", 1), this.position),
      html("div", { class: "moment" }, this.screen, this.details));
  }

  // The chart needs its width, so this follows putting the element on the page.
  redraw(turn = this.turn) {
    const vital = this.vital ?? "";
    this.rows = vitalHistory(this.visit, vital, this.timeline.explained.includes(vital));
    this.chart = drawChart(this.rows, label(vital), this.chartBox.clientWidth, (picked) => this.show(picked));
    fill(this.chartBox, this.chart?.picture ?? html("p", { class: "quiet" }, "There are no numbers to chart."));
    this.show(turn);
  }

  show(number) {
    const { turns } = this.visit;
    this.turn = clamp(number, 0, turns.length - 1);
    const turn = turns[this.turn];
    this.slider.value = this.turn;
    this.chart?.showTurn(this.turn);
    fill(this.position, `Turn ${grouped(this.turn)} of ${grouped(turns.length - 1)}`);
    fill(this.screen, this.screenAt(this.turn).draw());
    fill(this.details, this.describe(turn, this.rows[this.turn]));
    this.onTurn(turn);
  }

  describe(turn, row) {
    const ending = turn.ended_at === null ? "In progress" : `Ended at ${duration(gameSeconds(turn.ended_at))} of game time`;
    const log = turn.log.map((line) => (Array.isArray(line) ? line : this.timeline.log[line])[2]);
    const checks = this.visit.checks.filter((check) => check.turn === turn.number);
    const others = Object.entries(turn.vitals).filter(([vital]) => vital !== this.vital);
    const chip = (cause) => html("li", { class: cause.unexplained ? "chip unexplained" : "chip" }, causeText(cause));
    const verdict = (check) =>
      html("li", {}, sign(check.passed ? "passed" : "failed"),
        ` ${label(check.vital)}${check.when ? ` ${check.when}` : ""} is ${check.actual ?? "unknown"}, ${expectation(check)}`);
    const code = (line) => html("li", { class: "code" }, line);
    const lines = turn.text.split("\n").filter((line) => line.trim());
    return [
      html("p", { class: "reading" },
        row.value === undefined ? "No reading" : `${label(this.vital)} ${row.value}`,
        Boolean(row.change) && html("small", {}, ` ${signed(row.change)}`)),
      html("p", { class: "quiet" }, others.map(([vital, value]) => `${label(vital)} ${value}`).join(" · ")),
      html("p", { class: "quiet" }, ending),
      listing("Checks", checks, verdict),
      listing("Causes", row.causes, chip),
      listing("Sent", turn.commands, code),
      listing("Logged", log, code),
      lines.length > 0 && html("details", {}, html("summary", {}, "All text of this turn"), html("pre", {}, lines.join("\n"))),
    ];
  }
}

// A visit mostly ends in a turn that has only begun, with nothing in it to look at.
function withoutIdleEnd({ turns, checks }) {
  const last = turns.at(-1);
  const content = [last.raw, last.commands, last.changes, last.log, Object.keys(last.vitals)];
  const idle = last.ended_at === null && content.every((part) => !part.length);
  const checked = checks.some((check) => check.turn === last.number);
  return idle && !checked && turns.length > 1 ? turns.slice(0, -1) : turns;
}

function listing(title, items, draw) {
  const more = items.length - MOST_TURN_LINES;
  return items.length > 0 && [
    html("h4", {}, title),
    html("ul", {}, items.slice(0, MOST_TURN_LINES).map(draw), more > 0 && html("li", {}, counted(more, "more line"))),
  ];
}
