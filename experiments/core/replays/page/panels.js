// All that is beside the map: the forces, the record sheets, the log, and what is in a hex.

const FIGHTERS = ["infantry", "vehicle", "ogre"];
const FATES = {
  "On map": ["on_map", "aboard"],
  "To enter": ["waiting"],
  Lost: ["destroyed", "captured"],
  Escaped: ["escaped"],
};

function drawForces({ units, ground }) {
  const builds = Object.values(scene.sides).some((side) => side.may_build.length);
  const fighters = [...units].filter(([, unit]) => FIGHTERS.includes(kindOf(unit).category));
  const row = (side) => {
    const own = fighters.filter(([name]) => sideOf(name) === side);
    const counts = Object.values(FATES).map((fates) => own.filter(([, unit]) => fates.includes(unit.status)).length);
    if (builds) counts.push([...ground.values()].filter(({ factory }) => factory === side).length);
    const cells = counts.map((count) => html("td", {}, String(count)));
    return html("tr", {}, html("td", { class: "side", style: tint(side) }, side), cells);
  };
  const heads = ["", ...Object.keys(FATES), ...(builds ? ["Factories"] : [])].map((text) => html("th", {}, text));
  const attributes = { title: "Squads, vehicles and Ogres" };
  show(byId("forces"), [html("table", attributes, html("tr", {}, heads), Object.keys(scene.sides).map(row))]);
}

// Boxes are crossed off from the end. Those that the last event took are `fresh`.
function boxes(from, to, left, before) {
  const box = (k) => html("i", { class: k < left ? "box" : k < before ? "box lost fresh" : "box lost" });
  return html("div", { class: "boxes" }, Array.from({ length: to - from }, (_, k) => box(from + k)));
}

function partRow(part, title, figures, row) {
  const heading = html("div", {}, title, html("small", {}, figures));
  return html("div", { class: part === "treads" ? "part treads" : "part", "data-part": part }, heading, row);
}

function weaponRows(unit, before) {
  const kind = kindOf(unit);
  const rows = Object.entries(kind.parts).map(([part, figures]) => {
    const { count } = figures;
    const row = boxes(0, count, unit.parts[part], before.parts[part]);
    return partRow(part, partWords[part][count > 1 ? 1 : 0], partFigures(figures), row);
  });
  const stock = boxes(0, kind.rack_missiles, unit.magazine, before.magazine);
  return [rows, kind.rack_missiles && partRow("magazine", "missiles for racks", "", stock)];
}

const treadRows = (unit, before) =>
  trackOf(kindOf(unit)).map(([speed, from, to], k) =>
    partRow("treads", k ? "" : "treads", `M${speed}`, boxes(from, to, unit.stock, before.stock)),
  );

function sheet(name, unit, before) {
  const state = `${unit.stock} treads, M${speedOf(unit)}${statesOf(unit).map(([, , word]) => `, ${word}`).join("")}`;
  const where = unit.hex ? `in ${unit.hex}` : unit.status;
  const status = html("span", {}, unit.status === "destroyed" ? "destroyed" : `${where}; ${state}`);
  const title = name.startsWith(kindOf(unit).code) ? name : `${name} (${unit.kind})`;
  const attributes = { class: `sheet ${unit.status}`, "data-unit": name, style: tint(sideOf(name)) };
  return html("div", attributes, html("h2", {}, title, status), weaponRows(unit, before), treadRows(unit, before));
}

const spWords = (name, unit) => `${unit.stock} of ${scene.units[name].sp} SP`;

function buildingSheet(name, unit) {
  const isDown = unit.status === "destroyed";
  const bar = html("meter", { max: scene.units[name].sp, value: isDown ? 0 : unit.stock });
  const attributes = { class: `sheet building ${unit.status}`, "data-unit": name, style: tint(sideOf(name)) };
  return html("div", attributes, html("h2", {}, name, bar, html("span", {}, isDown ? "destroyed" : spWords(name, unit))));
}

function drawSheets({ units }, at) {
  const earlier = positionAt(Math.max(0, at - 1)).units;
  const present = (category) =>
    [...units].filter(([, unit]) => kindOf(unit).category === category && !["used_up", "unbuilt", "absent"].includes(unit.status));
  const panel = byId("sheets");
  const scrolled = panel.scrollTop;
  show(panel, [
    present("ogre").map(([name, unit]) => sheet(name, unit, earlier.get(name))),
    present("building").filter(([name]) => scene.units[name].sp).map(([name, unit]) => buildingSheet(name, unit)),
  ]);
  const active = [...panel.children].findLast((each) => frames[at].actors.includes(each.dataset.unit));
  panel.scrollTop = active ? active.offsetTop : scrolled;
}

const lines = [null, ...byId("log").querySelectorAll("p[data-at]")];

function drawLog(at) {
  const log = byId("log");
  const line = lines[at];
  log.querySelector(".now")?.classList.remove("now");
  line?.classList.add("now");
  const top = line?.offsetTop ?? 0;
  if (at === LAST) log.scrollTop = log.scrollHeight; // where it says why the game ended so
  else if (top < log.scrollTop + 30 || top > log.scrollTop + log.clientHeight - 70) {
    log.scrollTop = top - log.clientHeight / 3;
  }
  byId("caption").style.cssText = tint(frames[at].side);
  byId("when").textContent = line ? line.parentNode.firstElementChild.textContent : "Before set-up";
  byId("what").textContent = (line?.textContent ?? "") + (at === LAST ? `. ${result}` : "");
}

function groundWords({ cut, trench, revetment, smoke, obstacle, factory, project, mines = [], found = [], markers = [] }) {
  const mine = ([owner, onRoad]) =>
    `${owner}'s ${onRoad ? "road " : ""}mine (${found.includes(owner) ? "found" : "hidden"})`;
  const works = [cut && "road cut", trench && `trench for ${trench < 30 ? trench : "all"}`, revetment && `revetment for size ${revetment}`];
  const plant = factory && `${factory}'s factory${project ? ` (${project})` : ""}`;
  const marked = markers.map(([owner, isReal]) => `${owner}'s ${isReal ? "real" : "dummy"} marker`);
  return [plant, ...marked, ...works, smoke && "smoke", obstacle && `${obstacle}'s obstacle (hidden)`, ...mines.map(mine)].filter(Boolean);
}

function unitLine([name, unit]) {
  const words = [unit.kind, figuresOf([[name, unit]]).join(" ").trim()];
  if (kindOf(unit).missile_attack) words.push(unit.loaded ? "has its missile" : "missile fired");
  if (unit.smoke) words.push(`smoke rounds: ${unit.smoke}`);
  words.push(...statesOf(unit).map(([, , word]) => word), ...(unit.cover ? [`as ${unit.cover}`] : []));
  return html("p", { class: "side", style: tint(sideOf(name)) }, html("b", {}, name), ` ${words.join(", ")}`);
}

// The hex that is pointed at; or else the event's hex, if it holds a stack.
function drawInspector({ units, ground, wrecks }, pointedAt, frame) {
  const stacks = stacksOf(units);
  const hex = pointedAt ?? (stacks.get(frame.hex)?.length > 2 ? frame.hex : null);
  byId("inspector").hidden = !hex;
  byId("inspector").classList.toggle("unasked", !pointedAt);
  if (!hex) return;
  const state = ground.get(hex) ?? { terrain: scene.map.terrain[hex] };
  const height = scene.map.elevation?.[hex] ? [`${20 * scene.map.elevation[hex]} m up`] : [];
  const lost = wrecks.filter((wreck) => wreck.hex === hex).map(({ name }) => name);
  show(byId("contents"), [
    html("p", {}, html("b", {}, hex), ` ${[state.terrain, ...height, ...groundWords(state)].join(", ")}`),
    (stacks.get(hex) ?? []).flat().map(unitLine),
    lost.length && html("p", {}, `Lost here: ${lost.join(", ")}`),
  ]);
}
