// Building elements, and wording. Text enters the page only as text nodes, so it is never read as markup.

const RUN = JSON.parse(document.querySelector("[data-run]").textContent);
const OUTCOMES = {
  failed: { style: "failed", sign: "✕" },
  "could not tell": { style: "unknown", sign: "?" },
  "known bug": { style: "known", sign: "!" },
  passed: { style: "passed", sign: "✓" },
  skipped: { style: "skipped", sign: "–" },
};
const UNPRINTABLE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]/gu;

function printable(text) {
  return String(text).replace(UNPRINTABLE, (character) => {
    let code = character.charCodeAt(0);
    if (code >= 0xdc80 && code <= 0xdcff) code -= 0xdc00; // a byte that was not text
    return code < 0x100 ? `\\x${code.toString(16).padStart(2, "0")}` : `\\u${code.toString(16)}`;
  });
}

function fill(element, children) {
  element.replaceChildren();
  for (const child of [children].flat(Infinity)) {
    if (child instanceof Node) element.append(child);
    else if (child !== null && child !== undefined && child !== false) element.append(printable(child));
  }
  return element;
}

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  return fill(element, children);
}

const html = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const byId = (id) => document.getElementById(id);

function sign(outcome) {
  const { style, sign: text } = OUTCOMES[outcome];
  return html("span", { class: `sign ${style}`, role: "img", "aria-label": outcome }, text);
}

// A row of buttons of which one is pressed.
function choices(name, labels, chosen, choose) {
  const buttons = labels.map((text, index) => {
    const click = () => {
      buttons.forEach((button, other) => button.setAttribute("aria-pressed", other === index));
      choose(index);
    };
    return html("button", { type: "button", "aria-pressed": index === chosen, click }, text);
  });
  return html("div", { class: "choices", role: "group", "aria-label": name }, buttons);
}

function label(vital) {
  const words = vital.split("_");
  return words.map((word) => (RUN.abbreviations.includes(word.toLowerCase()) ? word.toUpperCase() : word)).join(" ");
}

const grouped = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
const signed = (number) => (number < 0 ? `${number}` : `+${number}`);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const gameSeconds = (nanoseconds) => nanoseconds / 1e9;

function duration(seconds) {
  if (seconds > 0 && seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 120) return `${Number(seconds.toFixed(1))} s`;
  const minutes = Math.floor(seconds / 60);
  if (minutes < 120) return `${minutes} min ${Math.floor(seconds % 60)} s`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

// Scrolls `box` alone, where scrollIntoView would move the whole page too.
function centre(box, element) {
  const offset = element.getBoundingClientRect().top - box.getBoundingClientRect().top;
  box.scrollTop += offset - (box.clientHeight - element.offsetHeight) / 2;
}
