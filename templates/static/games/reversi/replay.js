import { framesOf, replayOf, unpack } from "./frames.js";
import { SIZES } from "./rules.js";
import { createViewer } from "./viewer.js";

export function blankReplay() {
  const size = SIZES.find((each) => String(each) === new URLSearchParams(location.search).get("size")) ?? 8;
  return replayOf(size, framesOf(size, []));
}

const packed = document.getElementById("replay");
export const viewer = createViewer(document.getElementById("viewer"), packed ? unpack(JSON.parse(packed.textContent)) : blankReplay(), !packed);
document.addEventListener("replay", ({ detail }) => viewer.update(detail));
