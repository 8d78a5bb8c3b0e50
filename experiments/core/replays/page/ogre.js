// What the board game prints on a counter and on a record sheet.

const speedOf = (unit) => Math.ceil((kindOf(unit).move * unit.stock) / kindOf(unit).treads);
const partFigures = ({ attack, range, defense }) => `${attack ? `${attack}/${range} ` : ""}D${defense}`;

// Each row of treads is its speed, and the treads left at either end: one for each point of speed.
function trackOf({ treads, move }) {
  const limit = (speed) => Math.floor((treads * speed) / move);
  return Array.from({ length: move }, (_, k) => move - k).map((speed) => [speed, limit(speed - 1), limit(speed)]);
}

const SAMPLE_STATES = {
  disabled: { disabled: true },
  stuck: { stuck: true },
  riding: { carrier: "?" },
  "face down": { cover: "?" },
  "cannot fire": { cannot: ["fire"] },
  "has an anti-Ogre mine": { has_mine: true },
  unidentified: { disguised: true },
  "nap-of-earth": { altitude: "nap" },
  "low altitude": { altitude: "low" },
  "on the roofs": { altitude: "roof" },
};

const sampleSymbols = (side) => [
  ["cut", [stroke("road", [[-40, 0], [40, 0]], true), worksIn({ cut: true })]],
  ["trench", worksIn({ trench: 1 })],
  ["revetment", worksIn({ revetment: 1 })],
  ["smoke", worksIn({ smoke: true })],
  ["factory", worksIn({ factory: side })],
  ["contour", stroke("contour", [[-40, 0], [40, 0]])],
  ["hidden obstacle", worksIn({ obstacle: side })],
  ["hidden mine", minesIn({ mines: [[side, false]] })],
  ["found road mine", minesIn({ mines: [[side, true]], found: [side] })],
  ["squad with its missile", svg("path", { d: MISSILE, transform: "scale(2)" })],
];

// What is printed on a counter: the essentials, then what there may be no room for.
function figuresOf(members) {
  const unit = members[0][1];
  const kind = kindOf(unit);
  const attack = total(members, (each) => each.attack ?? 0);
  const missiles = kind.category === "vehicle" ? "\u25b4".repeat(Math.min(3, unit.magazine)) : "";
  const gun = (attack ? `${attack}/${kind.range} ` : "") + missiles;
  if (kind.category === "marker") return ["dummy", ""];
  if (kind.category === "ogre") return [`T${unit.stock}`, `M${speedOf(unit)}`];
  if (kind.category === "building") return [`${gun}${unit.stock} SP`, ""];
  if (kind.category === "pack") return [`${unit.stock} left`, `D${kind.defense}`];
  const move = kind.second_move ? `M${kind.move}-${kind.second_move}` : `M${kind.fly_low || kind.move}`;
  return [`${gun}D${total(members, (each) => each.defense)}`, move];
}
