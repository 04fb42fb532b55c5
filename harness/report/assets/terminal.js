// Enough of an ANSI terminal to redraw what a game showed: colours, cursor addressing, erasing, scrolling.

const TOKEN = /\x1b\[([0-?]*)[ -/]*([@-~])|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)?|\x1b([ -/]*[0-~])|[^]/gu;
const UNFINISHED_ESCAPE = /\x1b(?:\[[0-?]*[ -/]*)?$/;
const ZERO_WIDTH = /[\p{Mn}\p{Me}\p{Cf}\u1160-\u11ff]/u;
const JOINER = "\u200d";
const WIDE =
  /(?!\p{RI})[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff01-\uff60\uffe0-\uffe6\u{20000}-\u{3fffd}\p{Emoji_Presentation}]/u;
const PALETTE = [
  ["#11151c", "#f0716a", "#63c97a", "#d9b24c", "#6ea4f7", "#cf8bf3", "#52c5d0", "#c9d1d9"],
  ["#7d8794", "#ff9a92", "#86eb9b", "#f7d774", "#9cc4ff", "#e5b3ff", "#87e8f0", "#ffffff"],
].flat();
const BLANK = { text: " ", pen: {} };
const ATTRIBUTES = {
  1: { bold: true },
  3: { italic: true },
  4: { underline: true },
  7: { reverse: true },
  22: { bold: false },
  23: { italic: false },
  24: { underline: false },
  27: { reverse: false },
  39: { ink: undefined },
  49: { paper: undefined },
};

class Terminal {
  constructor(columns, rows) {
    Object.assign(this, { columns, rows, x: 0, y: 0, top: 0, bottom: rows - 1, pen: {}, pending: "" });
    Object.assign(this, { wraps: true, inserts: false, origin: false, last: "", main: null });
    this.saved = { x: 0, y: 0, pen: {}, origin: false };
    this.tabs = Array.from({ length: Math.ceil(columns / 8) }, (_, stop) => stop * 8);
    this.lines = Array.from({ length: rows }, () => []);
  }

  feed(raw) {
    const text = this.pending + raw;
    this.pending = text.match(UNFINISHED_ESCAPE)?.[0] ?? "";
    for (const [token, parameters, command, escape] of text.slice(0, text.length - this.pending.length).matchAll(TOKEN)) {
      if (command) this.command(command, parameters);
      else if (escape) this.escape(escape);
      else if (token < " " || (token >= "\x7f" && token <= "\x9f")) this.control(token);
      else this.print(token);
    }
  }

  // The second half of a wide character is a cell with no text.
  print(text) {
    const plain = text < "\u0300";
    const joins = !plain && (this.last === JOINER || ZERO_WIDTH.test(text));
    this.last = text;
    if (joins) return this.join(text);
    const width = !plain && WIDE.test(text) ? 2 : 1;
    if (this.x + width > this.columns) {
      if (!this.wraps) return;
      this.control("\n");
    }
    if (this.inserts) this.insertCells(width);
    const line = this.lines[this.y];
    if (line[this.x]?.text === "") line[this.x - 1] = BLANK;
    if (line[this.x + width]?.text === "") line[this.x + width] = BLANK;
    line[this.x] = { text, pen: this.pen };
    if (width === 2) line[this.x + 1] = { text: "", pen: this.pen };
    this.x = Math.min(this.x + width, this.wraps ? this.columns : this.columns - 1);
  }

  join(text) {
    const line = this.lines[this.y];
    const x = this.x - (line[this.x - 1]?.text === "" ? 2 : 1);
    const before = line[x] ?? BLANK;
    if (x >= 0) line[x] = { text: before.text + text, pen: before.pen };
  }

  control(character) {
    if ("\r\n\v\f".includes(character)) this.x = 0;
    if ("\n\v\f".includes(character)) this.down();
    if (character === "\b") this.move(this.x - 1, this.y);
    if (character === "\t" && this.x < this.columns) this.move(Math.min(...this.tabs.filter((x) => x > this.x)), this.y);
  }

  escape(name) {
    if (name === "7") this.saved = { x: this.x, y: this.y, pen: this.pen, origin: this.origin };
    if (name === "8") Object.assign(this, this.saved).move(this.x, this.y);
    if (name === "D") this.down();
    if (name === "E") this.control("\n");
    if (name === "H") this.tabs = [...this.tabs, this.x];
    if (name === "M" && this.y === this.top) this.insertLines(this.top, 1);
    else if (name === "M") this.y = Math.max(this.y - 1, 0);
    if (name === "c") Object.assign(this, new Terminal(this.columns, this.rows));
  }

  command(name, parameters) {
    if (name === "h" || name === "l") return this.setModes(parameters, name === "h");
    if (/[^\d;]/.test(parameters)) return;
    const numbers = parameters.split(";").map(Number);
    const count = numbers[0] || 1;
    switch (name) {
      case "@": return this.insertCells(count);
      case "A": return this.moveDown(this.x, -count);
      case "B":
      case "e": return this.moveDown(this.x, count);
      case "C":
      case "a": return this.move(this.x + count, this.y);
      case "D": return this.move(this.x - count, this.y);
      case "E": return this.moveDown(0, count);
      case "F": return this.moveDown(0, -count);
      case "G":
      case "`": return this.move(count - 1, this.y);
      case "d": return (this.y = this.row(count));
      case "H":
      case "f": return this.move((numbers[1] || 1) - 1, this.row(count));
      case "J": return this.eraseScreen(numbers[0]);
      case "K": return this.eraseLine(numbers[0]);
      case "L": return this.insertLines(this.y, count);
      case "M": return this.deleteLines(this.y, count);
      case "P": return this.lines[this.y].splice(this.x, count);
      case "S": return this.deleteLines(this.top, count);
      case "T": return this.insertLines(this.top, count);
      case "X": return this.lines[this.y].fill(BLANK, this.x, this.x + count);
      case "b": return [...this.last.repeat(Math.min(count, this.columns - this.x))].forEach((text) => this.print(text));
      case "g": return (this.tabs = this.tabs.filter((x) => (numbers[0] ? numbers[0] !== 3 : x !== this.x)));
      case "m": return this.choosePen(numbers);
      case "r": return this.setScrollingRegion(count - 1, (numbers[1] || this.rows) - 1);
      case "s": return this.escape("7");
      case "u": return this.escape("8");
    }
  }

  setModes(parameters, on) {
    if (parameters === "4") this.inserts = on;
    for (const mode of parameters.startsWith("?") ? parameters.slice(1).split(";") : []) {
      if (mode === "6") Object.assign(this, { origin: on }).move(0, this.row(1));
      if (mode === "7") this.wraps = on;
      if (["47", "1047", "1049"].includes(mode)) this.useAlternateScreen(on, mode === "1049");
    }
  }

  useAlternateScreen(on, withCursor) {
    if (on) {
      if (this.main) return;
      this.main = { lines: this.lines, cursor: { x: this.x, y: this.y, pen: this.pen } };
      this.lines = this.lines.map(() => []);
      return;
    }
    // Snapshots share `main`, so its lines are copied.
    if (this.main) Object.assign(this, withCursor && this.main.cursor, { lines: copyOfLines(this.main), main: null });
    this.move(this.x, this.y);
  }

  // In origin mode, rows count from the top of the scrolling region.
  row(number) {
    return this.origin ? Math.min(this.top + number - 1, this.bottom) : Math.min(number, this.rows) - 1;
  }

  // The cursor stops at the edge of the scrolling region, unless it is past that edge already.
  moveDown(x, count) {
    this.move(x, clamp(this.y + count, this.y < this.top ? 0 : this.top, this.y > this.bottom ? this.rows : this.bottom));
  }

  move(x, y) {
    this.x = clamp(x, 0, this.columns - 1);
    this.y = clamp(y, 0, this.rows - 1);
  }

  down() {
    if (this.y === this.bottom) this.deleteLines(this.top, 1);
    else this.y = Math.min(this.y + 1, this.rows - 1);
  }

  setScrollingRegion(top, bottom) {
    if (top >= Math.min(bottom, this.rows - 1)) return;
    Object.assign(this, { top, bottom: Math.min(bottom, this.rows - 1), x: 0, y: 0 });
  }

  insertCells(count) {
    const line = this.lines[this.y];
    line.splice(this.x, 0, ...Array(Math.min(count, this.columns)).fill(BLANK));
    line.splice(this.columns);
  }

  lastRowMovedWith(row) {
    return row < this.top || row > this.bottom ? this.rows - 1 : this.bottom;
  }

  deleteLines(row, count) {
    const last = this.lastRowMovedWith(row);
    for (let left = Math.min(count, last - row + 1); left > 0; left--) {
      this.lines.splice(row, 1);
      this.lines.splice(last, 0, []);
    }
  }

  insertLines(row, count) {
    const last = this.lastRowMovedWith(row);
    for (let left = Math.min(count, last - row + 1); left > 0; left--) {
      this.lines.splice(last, 1);
      this.lines.splice(row, 0, []);
    }
  }

  // For both kinds of erasing, part 0 is after the cursor, 1 is before it and 2 is all.
  eraseLine(part) {
    this.lines[this.y].fill(BLANK, part === 0 ? this.x : 0, part === 1 ? this.x + 1 : this.columns);
  }

  eraseScreen(part) {
    if (part > 2) return;
    this.eraseLine(part);
    const erased = (row) => (row > this.y && part !== 1) || (row < this.y && part !== 0);
    this.lines = this.lines.map((line, row) => (erased(row) ? [] : line));
  }

  choosePen(codes) {
    let pen = { ...this.pen };
    while (codes.length) {
      const code = codes.shift();
      if (code === 0) pen = {};
      else if (code === 38) pen.ink = extendedColour(codes);
      else if (code === 48) pen.paper = extendedColour(codes);
      else if (code >= 30 && code <= 37) pen.ink = code - 30;
      else if (code >= 40 && code <= 47) pen.paper = code - 40;
      else if (code >= 90 && code <= 97) pen.ink = code - 90 + 8;
      else if (code >= 100 && code <= 107) pen.paper = code - 100 + 8;
      else Object.assign(pen, ATTRIBUTES[code]);
    }
    this.pen = pen;
  }

  draw() {
    const lastUsed = this.lines.findLastIndex((line) => line.some((cell) => cell && cell !== BLANK));
    return this.lines.slice(0, lastUsed + 1).map((line) => {
      const runs = [];
      for (const { text, pen } of Array.from(line, (cell) => cell ?? BLANK)) {
        if (runs.at(-1)?.pen === pen) runs.at(-1).text += text;
        else runs.push({ text, pen });
      }
      return [runs.map(({ text, pen }) => html("span", { style: penStyle(pen) }, text)), "\n"];
    });
  }
}

// Takes its arguments off `codes`: 5;N for one of 256 colours, or 2;R;G;B.
function extendedColour(codes) {
  if (codes.shift() === 2) return `rgb(${codes.splice(0, 3)})`;
  const number = codes.shift();
  if (number < 16) return number;
  if (number >= 232) return `rgb(${Array(3).fill(8 + (number - 232) * 10)})`;
  const levels = [36, 6, 1].map((unit) => Math.floor((number - 16) / unit) % 6);
  return `rgb(${levels.map((level) => (level ? 55 + level * 40 : 0))})`;
}

function penStyle({ ink = 7, paper = 0, bold, italic, underline, reverse }) {
  const colours = [bold && ink < 8 ? ink + 8 : ink, paper].map((colour) => PALETTE[colour] ?? colour);
  if (reverse) colours.reverse();
  const rules = [`color:${colours[0]}`, `background:${colours[1]}`];
  if (bold) rules.push("font-weight:bold");
  if (italic) rules.push("font-style:italic");
  if (underline) rules.push("text-decoration:underline");
  return rules.join(";");
}

const TURNS_BETWEEN_SNAPSHOTS = 100;

// The screen at the end of any turn. Snapshots make a step back as quick as a step forward.
function screenReplay(turns, [columns, rows]) {
  const snapshots = [new Terminal(columns, rows)];
  return (last) => {
    const start = Math.min(Math.floor(last / TURNS_BETWEEN_SNAPSHOTS), snapshots.length - 1);
    const terminal = copyOf(snapshots[start]);
    for (let number = start * TURNS_BETWEEN_SNAPSHOTS; number <= last; number++) {
      if (number === snapshots.length * TURNS_BETWEEN_SNAPSHOTS) snapshots.push(copyOf(terminal));
      terminal.feed(turns[number].raw);
    }
    return terminal;
  };
}

function copyOf(terminal) {
  return Object.assign(new Terminal(terminal.columns, terminal.rows), terminal, { lines: copyOfLines(terminal) });
}

function copyOfLines({ lines }) {
  return lines.map((line) => line.slice());
}
