// What Dirtside prints on a counter and on a record sheet.

const partFigures = ({ power, impact, range, armor }) => `${power}/${impact} ${range}\u2033 A ${armor}`;

// Each row of treads is its speed, and the treads left at either end.
function trackOf({ treads, move, track }) {
  let [speed, left] = [move, treads];
  return track.map(([boxes, after]) => {
    const row = [speed, left - boxes, left];
    [speed, left] = [after, left - boxes];
    return row;
  });
}

const speedOf = (unit) => trackOf(kindOf(unit)).find(([, least]) => unit.stock > least)?.[0] ?? 0;

// What is printed on a counter: the essentials, then what there may be no room for.
function figuresOf([[, unit]]) {
  const { category, power, impact, armor, move } = kindOf(unit);
  if (category === "ogre") return [`T${unit.stock}`, `M${speedOf(unit)}`];
  return [`${power ? `${power}/${impact} ` : ""}A${armor}`.replaceAll("d", ""), move ? `M${move}` : ""];
}
