import { addPath } from "./dom.js";

/**
 * Make a graph, one unit wide for each ply and 100 high, choose plies.
 * Returns `mark(ply, lastPly)`, which moves the cursor, and puts it back on top of a graph that was drawn again.
 */
export function createTimeline(svg, lastPly, onChoose) {
  const cursor = addPath(svg, "cursor", "M0,0 V100");
  const choose = (event) => {
    if (event.buttons !== 1) return;
    const box = svg.getBoundingClientRect();
    onChoose(Math.round(((event.clientX - box.left) / box.width) * svg.viewBox.baseVal.width));
  };
  svg.addEventListener("pointerdown", choose);
  svg.addEventListener("pointermove", choose);
  return (ply, last = lastPly) => {
    svg.setAttribute("viewBox", `0 0 ${Math.max(last, 1)} 100`);
    cursor.setAttribute("d", `M${ply},0 V100`);
    if (svg.lastChild !== cursor) svg.append(cursor);
  };
}
