import { addPath } from "../../viewer/dom.js";

/** Draw Black's share of the discs over the game. */
export function drawGraph(svg, frames) {
  const width = Math.max(frames.length - 1, 1);
  const points = frames.map(({ counts }, ply) => `${ply},${(100 * counts.W) / (counts.B + counts.W)}`);
  addPath(svg, "share", `M0,100 L${points.join(" ")} H${width} V100 Z`);
  addPath(svg, "even", `M0,50 H${width}`);
}
