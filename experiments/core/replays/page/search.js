// Finds the lines of the log that have every word that was typed.

let matches = [];

function findLines(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  // A word that ends in a digit must end there, so that GEV1 does not find GEV12.
  const has = (text, word) =>
    text.split(word).slice(1).some((rest) => !(/\d$/.test(word) && /^\d/.test(rest)));
  matches = [];
  lines.forEach((line, at) => {
    const isMatch = line && words.length > 0 && words.every((word) => has(line.textContent.toLowerCase(), word));
    line?.classList.toggle("match", isMatch);
    if (isMatch) matches.push(at);
  });
}

function drawMatches(at) {
  const place = matches.indexOf(at) + 1;
  const count = place ? `${place} of ${matches.length}` : `${matches.length} found`;
  byId("matches").textContent = byId("search").value.trim() ? count : "";
  for (const id of ["match-back", "match-on"]) byId(id).disabled = !matches.length;
}
