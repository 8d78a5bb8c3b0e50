// Each team's chance of winning: as bands along the slider, and in words for the event shown.

// The chances are known at the end of each step, and hold until the end of the next.
const chancesAt = (at) => (chances.rows.findLast(([end]) => end <= at) ?? chances.rows[0]).slice(1);

function chanceBand(team, place) {
  const rows = [[0, ...chancesAt(0)], ...chances.rows];
  const top = (row) => 100 * (1 - row.slice(1, place + 2).reduce((sum, each) => sum + each));
  const steps = rows.map((row) => `H${row[0]}V${top(row)}`).join("");
  return svg("path", { class: "band", style: tint(team), d: `M0 100${steps}V100z` });
}

function drawChanceGraph() {
  if (!chances) return;
  const lines = [svg("path", { class: "half", d: `M0 50H${LAST}` }), svg("path", { id: "cursor" })];
  // Each band reaches the foot of the graph, so the highest is drawn first.
  fill(byId("graph"), { viewBox: `0 0 ${LAST} 100` }, [chances.teams.map(chanceBand).reverse(), lines]);
}

// Only the result is certain.
function percent(chance, isResult) {
  const whole = Math.round(100 * chance);
  if (isResult || (whole > 0 && whole < 100)) return `${whole}%`;
  return whole ? "over 99%" : "under 1%";
}

function drawChances(at) {
  if (!chances) return;
  byId("cursor").setAttribute("d", `M${at} 0V100`);
  const word = (team, place) =>
    html("span", { class: "side", style: tint(team) }, `${chances.names[place]} ${percent(chancesAt(at)[place], at === LAST)}`);
  show(byId("chances-now"), chances.teams.map(word));
}

function eventUnderGraph({ clientX }) {
  const box = byId("graph").getBoundingClientRect();
  return Math.round((LAST * (clientX - box.left)) / box.width);
}
