// The Key's pictures of the terrain, marks and states that come up in this game.

const GROUND_SEEN = frames.flatMap((frame) => frame.ground ?? []).map(([, state]) => state);
const UNITS_SEEN = frames.flatMap((frame) => frame.units ?? []).filter(([, unit]) => unit.hex || unit.status === "aboard");
const anyHex = (test) => GROUND_SEEN.some(test);
const anyUnit = (test) => UNITS_SEEN.some(([, unit]) => test(unit));
const ACROSS = [[-40, 0], [40, 0]];

// Each is a title, a picture, and whether the game has it.
function mapSymbols(side) {
  const mine = (onRoad, isFound) => [
    `${isFound ? "found" : "hidden"} ${onRoad ? "road " : ""}mine`,
    minesIn({ mines: [[side, onRoad]], found: isFound ? [side] : [] }),
    anyHex(({ mines, found }) => mines.some(([owner, road]) => road === onRoad && found.includes(owner) === isFound)),
  ];
  const marker = (isReal) => [
    isReal ? "real marker" : "dummy marker",
    markersIn({ markers: [[side, isReal]] }),
    anyHex(({ markers }) => markers.some(([, real]) => real === isReal)),
  ];
  const works = (title, key, value) => [title, worksIn({ [key]: value }), anyHex((state) => state[key])];
  return [
    ...["road", "rail", "ramp", "stream", "ridge"].map((style) => [style, stroke(style, ACROSS), scene.map[`${style}s`].length]),
    ["contour", stroke("contour", ACROSS), HEIGHTS.length],
    ["edge of a region", stroke("region", ACROSS), REGIONS.length],
    ["cut", [stroke("road", ACROSS, true), worksIn({ cut: true })], anyHex(({ cut, broken }) => cut || broken.length)],
    works("trench", "trench", 1),
    works("revetment", "revetment", 1),
    works("smoke", "smoke", true),
    works("factory", "factory", side),
    works("hidden obstacle", "obstacle", side),
    ...[false, true].flatMap((onRoad) => [mine(onRoad, false), mine(onRoad, true)]),
    marker(true),
    marker(false),
    ["squad with its missile", svg("path", { d: MISSILE, transform: "scale(2)" }), anyUnit((unit) => unit.loaded)],
    ["a unit lost", cross([0, 0], 6, { class: "wreck", style: tint(side) }), positionAt(LAST).wrecks.length],
  ];
}

// Each state is shown on the first counter that had it.
function stateSymbols() {
  const symbols = new Map();
  for (const [name, unit] of UNITS_SEEN) {
    for (const [style, , word] of statesOf(unit)) {
      const title = style === "riding" ? "carried" : word;
      if (symbols.has(title)) continue;
      const attributes = { class: counterClasses(unit).join(" "), style: tint(sideOf(name)) };
      symbols.set(title, svg("g", attributes, counterFace([[name, unit]], slotOf(0, 1))));
    }
  }
  return [...symbols];
}

function symbolNotes() {
  const secrets = [
    anyHex(({ mines }) => mines.length) && "mines",
    anyHex(({ obstacle }) => obstacle) && "obstacles",
    anyHex(({ markers }) => markers.length) && "which markers are real",
    anyUnit((unit) => unit.has_mine) && "who carries a mine",
    anyUnit((unit) => unit.cover || unit.disguised || kindOf(unit).category === "marker") && "what each hidden counter is",
    EXITS.size && "the exit of a route",
  ].filter(Boolean);
  return [
    UNITS_SEEN.some(([name, unit]) => unit.group !== name) && "A group goes by its first squad, and shows its total strength.",
    anyUnit((unit) => kindOf(unit).category === "ogre") && "T is an Ogre's treads.",
    UNITS_SEEN.some(([name]) => scene.units[name].sp) && "SP are a building's structure points.",
    hasSetUp && "Until play begins, a tint shows where each side sets up or enters.",
    secrets.length && `You see what the players could not: ${secrets.join(", ")}.`,
  ].filter(Boolean);
}

function drawSymbols() {
  const terrains = new Set([...Object.values(scene.map.terrain), ...GROUND_SEEN.map(({ terrain }) => terrain)]);
  const onClear = [...mapSymbols(Object.keys(scene.sides)[0]).filter(([, , isUsed]) => isUsed), ...stateSymbols()];
  const figure = (title, ...parts) =>
    html("figure", {}, svg("svg", { viewBox: "-54 -46 108 92" }, parts), html("figcaption", {}, title));
  show(byId("symbols"), [
    [...terrains].map((terrain) => figure(terrain, terrainTile(terrain))),
    onClear.map(([title, parts]) => figure(title, terrainTile("clear"), parts)),
  ]);
  byId("symbol-notes").textContent = symbolNotes().join(" ");
}
