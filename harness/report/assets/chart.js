// The chart of one vital by turn: its line, what was expected, and the causes of each change.

const CHART = { height: 230, left: 46, right: 24, top: 26, bottom: 24 };
const ROOM_FOR_DOTS = 9; // pixels a turn
const ROOM_FOR_VALUES = 30;
const ROOM_FOR_CAUSES = 64;
const CAUSE_LINES = 5;
const CAUSE_LINE_HEIGHT = 15;
const RULER = document.createElement("canvas").getContext("2d");
const MOST_FAILURE_MARKS = 200;

// Returns the picture and a function that moves its cursor, or null if there are no numbers to draw.
function drawChart(rows, name, width, pickTurn) {
  const points = rows.filter((row) => typeof row.value === "number");
  if (!points.length) return null;
  const expected = rows.flatMap((row) => row.checks.map((check) => check.expected));
  const values = [...points.map((row) => row.value), ...expected.filter((value) => typeof value === "number")];
  const low = values.reduce((a, b) => Math.min(a, b)) - 1;
  const high = values.reduce((a, b) => Math.max(a, b)) + 1;

  const floor = CHART.height - CHART.bottom;
  const step = (width - CHART.left - CHART.right) / rows.length;
  const x = (turn) => CHART.left + (turn + 0.5) * step;
  const y = (value) => floor - ((value - low) / (high - low)) * (floor - CHART.top);
  const scale = { x, y, step, width };

  const labels = step >= ROOM_FOR_CAUSES ? rows.map((row) => causeLines(row.causes, step - 6)) : [];
  const height = CHART.height + Math.max(0, ...labels.map((lines) => lines.length)) * CAUSE_LINE_HEIGHT + 4;
  const line = points.map((row) => `${x(row.turn).toFixed(1)},${y(row.value).toFixed(1)}`).join(" ");
  const cursorWidth = clamp(step, 3, 120);
  const cursor = svg("rect", { class: "cursor", y: 0, width: cursorWidth, height, rx: 6 });

  const point = (event) => {
    const across = event.clientX - picture.getBoundingClientRect().left - CHART.left;
    if (event.buttons === 1) pickTurn(Math.floor(across / step));
  };
  const picture = svg(
    "svg",
    { width, height, role: "img", "aria-label": `${name} by turn`, pointerdown: point, pointermove: point },
    cursor,
    ticks(low, high, 5).map((value) => [
      svg("line", { class: "grid", x1: CHART.left, x2: width - CHART.right, y1: y(value), y2: y(value) }),
      svg("text", { class: "axis end", x: CHART.left - 8, y: y(value) + 4 }, value),
    ]),
    svg("text", { class: "axis end", x: CHART.left - 8, y: floor + 17 }, "turn"),
    ticks(0, rows.length - 1, width / 48).map((turn) => svg("text", { class: "axis", x: x(turn), y: floor + 17 }, grouped(turn))),
    svg("polygon", { class: "area", points: `${x(points[0].turn)},${floor} ${line} ${x(points.at(-1).turn)},${floor}` }),
    svg("polyline", { class: "line", points: line }),
    checkMarks(rows, scale),
    step >= ROOM_FOR_DOTS && points.map((row) => dot(row, scale)),
    labels.map((lines, turn) =>
      lines.map(({ text, style }, index) =>
        svg("text", { class: style, x: x(turn), y: CHART.height + 9 + index * CAUSE_LINE_HEIGHT }, text))),
  );
  return { picture, showTurn: (turn) => cursor.setAttribute("x", x(turn) - cursorWidth / 2) };
}

// About `most` round whole numbers from `low` to `high`.
function ticks(low, high, most) {
  const rough = Math.max((high - low) / most, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const gap = [1, 2, 5, 10].map((factor) => factor * power).find((candidate) => candidate >= rough);
  const first = Math.ceil(low / gap);
  return Array.from({ length: Math.floor(high / gap) - first + 1 }, (_, index) => (first + index) * gap);
}

function dot(row, { x, y, step }) {
  const unexplained = row.causes.some((cause) => cause.unexplained);
  const title = [`Turn ${row.turn}: ${row.value}`, ...row.causes.map(causeText), ...row.checks.map(expectation)];
  const expectedAbove = row.checks.some((check) => !check.passed && check.expected > row.value);
  const labelY = y(row.value) + (expectedAbove ? 22 : -13);
  return [
    svg("circle", { class: unexplained ? "dot unexplained" : "dot", cx: x(row.turn), cy: y(row.value), r: 3.5 },
      svg("title", {}, title.join("\n"))),
    step >= ROOM_FOR_VALUES && svg("text", { class: "value", x: x(row.turn), y: labelY }, row.value),
  ];
}

function checkMarks(rows, scale) {
  const checks = rows.flatMap((row) => row.checks);
  const failed = checks.filter((check) => !check.passed).slice(0, MOST_FAILURE_MARKS);
  const passed = scale.step >= ROOM_FOR_DOTS ? checks.filter((check) => check.passed) : [];
  return [...passed, ...failed].map((check) => checkMark(check, scale, check === failed[0]));
}

function checkMark(check, { x, y, width }, labelled) {
  const [wanted, actual] = [check.expected, check.actual].map((value) => (typeof value === "number" ? y(value) : null));
  const [cx, cy] = [x(check.turn), wanted ?? actual];
  if (cy === null) return null;
  const text = expectation(check);
  const toTheLeft = cx + 14 + textWidth(text) * 1.25 > width; // the label is larger, and bold
  return svg(
    "g",
    { class: check.passed ? "check passed" : "check failed" },
    svg("line", { x1: cx, x2: cx, y1: cy, y2: actual ?? cy }),
    // A ring is at the expected value. A range has none, so a square marks the value that was judged.
    wanted === null
      ? svg("rect", { x: cx - 6.5, y: cy - 6.5, width: 13, height: 13 }, svg("title", {}, text))
      : svg("circle", { cx, cy, r: 7.5 }, svg("title", {}, text)),
    labelled && svg("text", { class: toTheLeft ? "end" : "start", x: cx + (toTheLeft ? -14 : 14), y: cy + 4 }, text),
  );
}

// The lines under one turn: each cause, wrapped to `width`.
function causeLines(causes, width) {
  const fits = (text) => textWidth(text) <= width;
  const lines = causes.flatMap((cause) => {
    const wrapped = [];
    for (const word of causeText(cause).split(" ")) {
      if (wrapped.length && fits(`${wrapped.at(-1)} ${word}`)) wrapped.push(`${wrapped.pop()} ${word}`);
      else wrapped.push(fits(word) ? word : `${word.slice(0, (word.length * width) / textWidth(word) - 2)}…`);
    }
    return wrapped.map((text) => ({ text, style: cause.unexplained ? "cause unexplained" : "cause" }));
  });
  return lines.length > CAUSE_LINES ? [...lines.slice(0, CAUSE_LINES - 1), { text: "…", style: "cause" }] : lines;
}

function textWidth(text) {
  RULER.font = "11px system-ui, sans-serif";
  return RULER.measureText(text).width;
}
