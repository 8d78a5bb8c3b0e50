// What the board game prints on a counter and on a record sheet.

const speedOf = (unit) => Math.ceil((kindOf(unit).move * unit.stock) / kindOf(unit).treads);
const partFigures = ({ attack, range, defense }) => `${attack ? `${attack}/${range} ` : ""}D${defense}`;

// Each row of treads is its speed, and the treads left at either end: one for each point of speed.
function trackOf({ treads, move }) {
  const limit = (speed) => Math.floor((treads * speed) / move);
  return Array.from({ length: move }, (_, k) => move - k).map((speed) => [speed, limit(speed - 1), limit(speed)]);
}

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
