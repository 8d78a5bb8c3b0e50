// Keeps the page's place in its address: #120 is the 120th event.

const linkedEvent = () => (/^#\d+$/.test(location.hash) ? Number(location.hash.slice(1)) : null);
let addressTimer = null;

function keepInAddress(at) {
  // A page that is embedded in a report or a notebook has no address of its own.
  if (location.protocol === "about:") return;
  // Browsers refuse many changes in a short time, as from a drag of the slider.
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => {
    try {
      history.replaceState(null, "", `#${at}`);
    } catch {
      // A host that sandboxes the page may forbid it, and the replay works without it.
    }
  }, 300);
}
