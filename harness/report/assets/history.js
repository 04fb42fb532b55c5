// One vital through a visit, by the same rules as history.py.

function vitalHistory(visit, vital, explained) {
  let previous;
  let accounted = 0;
  const rows = visit.turns.map((turn) => {
    const causes = turn.changes.filter(([name]) => name === vital).map(([, cause, amount]) => ({ cause, amount }));
    const row = { turn: turn.number, value: turn.vitals[vital], causes, checks: [] };
    accounted += causes.reduce((sum, { amount }) => sum + amount, 0);
    if (row.value === undefined) return row;
    if (typeof row.value === "number" && typeof previous === "number") {
      row.change = rounded(row.value - previous);
      if (explained && row.change !== rounded(accounted)) {
        causes.push({ cause: "unexplained", amount: rounded(row.change - accounted), unexplained: true });
      }
    }
    previous = row.value;
    accounted = 0;
    return row;
  });
  for (const check of visit.checks) {
    if (check.vital === vital) rows[check.turn]?.checks.push(check);
  }
  return rows;
}

// Those that were checked come first.
function vitalsOf(visit) {
  const read = visit.turns.flatMap((turn) => Object.keys(turn.vitals));
  return [...new Set([...visit.checks.map((check) => check.vital), ...read])];
}

function expectation({ wanted, expected }) {
  if (wanted === "?") return "not recorded yet";
  const isChange = /^[+-][\d.]+$/.test(wanted) && wanted !== String(expected);
  return isChange ? `expected a change of ${wanted}` : `expected ${wanted}`;
}

const rounded = (number) => Number(number.toFixed(9));
const causeText = ({ cause, amount }) => `${cause} ${signed(amount)}`;
