import { framesOf, replayOf, unpack } from "./frames.js";
import { SIZES } from "./rules.js";
import { createViewer } from "./viewer.js";

export function blankReplay() {
  const size = SIZES.find((each) => String(each) === new URLSearchParams(location.search).get("size")) ?? 8;
  return replayOf(size, framesOf(size, []));
}

const embedded = JSON.parse(document.getElementById("replay")?.textContent ?? "null") ?? blankReplay();
const root = document.getElementById("viewer");
export const viewer = createViewer(root, embedded.frames ? embedded : unpack(embedded), root.classList.contains("standalone"));
document.addEventListener("replay", ({ detail }) => viewer.update(detail));
