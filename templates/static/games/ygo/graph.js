import { addPath } from "../../viewer/dom.js";
import { highestLife, isRestart } from "./positions.js";

/** Draw both players' life points over the duel, with a faint line where each turn or attempt starts. */
export function drawGraph(svg, frames) {
  const full = highestLife(frames);
  const starts = frames.map((frame, ply) => (ply && (frame.turn !== frames[ply - 1].turn || isRestart(frame)) ? `M${ply},0V100` : ""));
  addPath(svg, "turns", starts.join(""));
  for (const seat of [1, 0]) {
    const heights = frames.map(({ sides }) => (97 - (90 * Math.max(sides[seat].lp, 0)) / full).toFixed(1));
    const line = `M0,${heights[0]}${heights.map((height, ply) => `H${ply}V${height}`).join("")}`;
    addPath(svg, `area p${seat}`, `${line}V100H0Z`);
    addPath(svg, `line p${seat}`, line);
  }
}
