// The run's coverage: each source file, and its functions that no scenario called.

const COVERAGE = JSON.parse(document.querySelector("[data-coverage]")?.textContent ?? "null");

// Rounded down, so that 100% means all.
const percent = (ran, lines) => `${(Math.floor((ran * 1000) / lines) / 10).toFixed(1)}%`;

function drawCoverageLink() {
  if (!COVERAGE?.files.length) return;
  const total = (key) => COVERAGE.files.reduce((sum, file) => sum + file[key], 0);
  fill(byId("coverage"), `Coverage ${percent(total("ran"), total("lines"))}`).hidden = false;
}

function coverageView() {
  const folder = sharedFolder(COVERAGE.files.map((file) => file.path));
  const files = COVERAGE.files.toSorted((a, b) => a.ran / a.lines - b.ran / b.lines || b.lines - a.lines);
  const rows = files.map((file) => coverageRow(file, folder));
  const filter = ({ target }) => {
    const text = target.value.toLowerCase();
    files.forEach((file, index) => {
      const named = file.neverCalled.some(([, name]) => name.toLowerCase().includes(text));
      rows[index].hidden = !named && !file.path.slice(folder.length).toLowerCase().includes(text);
      rows[index].querySelector("details")?.toggleAttribute("open", named && text !== "");
    });
  };
  const label = "Filter by file or function";
  return [
    html("div", { class: "heading" }, html("h2", {}, "Coverage"), html("p", {}, COVERAGE.headline)),
    COVERAGE.problems && html("div", { class: "message unknown" }, html("p", {}, COVERAGE.problems)),
    html("section", { class: "card" },
      html("div", { class: "toolbar" },
        html("span", { class: "quiet" }, folder),
        html("input", { type: "search", size: 28, placeholder: label, "aria-label": label, input: filter })),
      html("table", { id: "files" },
        html("thead", {}, html("tr", {}, ["File", "Lines run", "Share", "Functions never called"].map((text) => html("th", {}, text)))),
        html("tbody", {}, rows))),
  ];
}

function coverageRow({ path, ran, lines, functions, neverCalled }, folder) {
  return html("tr", {},
    html("td", { class: "code" }, path.slice(folder.length)),
    html("td", {}, `${grouped(ran)} of ${grouped(lines)}`),
    html("td", {}, html("meter", { max: lines, value: ran, "aria-hidden": true }), ` ${percent(ran, lines)}`),
    html("td", {}, neverCalled.length > 0 && html("details", {},
      html("summary", {}, `${grouped(neverCalled.length)} of ${grouped(functions)}`),
      html("ul", { class: "code" }, neverCalled.map(([line, name]) => html("li", {}, `${name}, line ${line}`))))));
}

function sharedFolder(paths) {
  let folder = paths[0].replace(/[^/]*$/, "");
  while (!paths.every((path) => path.startsWith(folder))) folder = folder.replace(/[^/]*\/$/, "");
  return folder;
}
