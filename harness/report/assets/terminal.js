// Enough of an ANSI terminal to redraw what a game showed: colours, cursor addressing, erasing, scrolling.

const TOKEN = /\x1b\[([0-?]*)[ -/]*([@-~])|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)?|\x1b([ -/]*[0-~])|[^]/gu;
const UNFINISHED_ESCAPE = /\x1b(?:\[[0-?]*[ -/]*)?$/;
const COMBINING = /\p{Mn}/u;
const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60\p{Emoji_Presentation}]/u;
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
    this.saved = { x: 0, y: 0 };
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

  print(text) {
    const plain = text < "\u0300";
    if (!plain && COMBINING.test(text)) {
      const before = this.lines[this.y][this.x - 1];
      if (before) this.lines[this.y][this.x - 1] = { text: before.text + text, pen: before.pen };
      return;
    }
    const wide = !plain && WIDE.test(text);
    if (this.x + (wide ? 2 : 1) > this.columns) this.control("\n");
    this.lines[this.y][this.x++] = { text, pen: this.pen };
    if (wide) this.lines[this.y][this.x++] = { text: "", pen: this.pen };
  }

  control(character) {
    if (character === "\r" || character === "\n") this.x = 0;
    if (character === "\n") this.down();
    if (character === "\b") this.move(this.x - 1, this.y);
    if (character === "\t") this.move(this.x + 8 - (this.x % 8), this.y);
  }

  escape(name) {
    if (name === "7") this.saved = { x: this.x, y: this.y };
    if (name === "8") this.move(this.saved.x, this.saved.y);
    if (name === "D") this.down();
    if (name === "E") this.control("\n");
    if (name === "M" && this.y === this.top) this.insertLines(this.top, 1);
    else if (name === "M") this.move(this.x, this.y - 1);
    if (name === "c") Object.assign(this, new Terminal(this.columns, this.rows));
  }

  command(name, parameters) {
    if (/[^\d;]/.test(parameters)) return; // private modes draw nothing
    const numbers = parameters.split(";").map(Number);
    const count = numbers[0] || 1;
    switch (name) {
      case "A": return this.move(this.x, this.y - count);
      case "B": return this.move(this.x, this.y + count);
      case "C": return this.move(this.x + count, this.y);
      case "D": return this.move(this.x - count, this.y);
      case "E": return this.move(0, this.y + count);
      case "F": return this.move(0, this.y - count);
      case "G": return this.move(count - 1, this.y);
      case "d": return this.move(this.x, count - 1);
      case "H":
      case "f": return this.move((numbers[1] || 1) - 1, count - 1);
      case "J": return this.eraseScreen(numbers[0]);
      case "K": return this.eraseLine(numbers[0]);
      case "L": return this.insertLines(this.y, count);
      case "M": return this.deleteLines(this.y, count);
      case "P": return this.lines[this.y].splice(this.x, count);
      case "X": return this.lines[this.y].fill(BLANK, this.x, this.x + count);
      case "m": return this.choosePen(numbers);
      case "r": return this.setScrollingRegion(count - 1, (numbers[1] || this.rows) - 1);
      case "s": return this.escape("7");
      case "u": return this.escape("8");
    }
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

  deleteLines(row, count) {
    for (let left = Math.min(count, this.bottom - row + 1); left > 0; left--) {
      this.lines.splice(row, 1);
      this.lines.splice(this.bottom, 0, []);
    }
  }

  insertLines(row, count) {
    for (let left = Math.min(count, this.bottom - row + 1); left > 0; left--) {
      this.lines.splice(this.bottom, 1);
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
  const lines = terminal.lines.map((line) => line.slice());
  return Object.assign(new Terminal(terminal.columns, terminal.rows), terminal, { lines });
}
