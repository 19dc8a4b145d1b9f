let pending;

/** The ply in the page's address (`#ply-12`), or null. */
export function plyInAddress() {
  const match = /^#ply-(\d+)$/.exec(location.hash);
  return match ? Number(match[1]) : null;
}

export function putPlyInAddress(ply) {
  // Browsers limit how often an address may change, and a held key would pass that limit.
  clearTimeout(pending);
  pending = setTimeout(() => history.replaceState(null, "", `#ply-${ply}`), 150);
}
