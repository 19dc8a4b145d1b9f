import { addPath } from "./dom.js";

/** Make a graph, one unit wide for each ply and 100 high, choose plies. Returns a function that moves its cursor. */
export function createTimeline(svg, lastPly, onChoose) {
  const width = Math.max(lastPly, 1);
  svg.setAttribute("viewBox", `0 0 ${width} 100`);
  const cursor = addPath(svg, "cursor", "M0,0 V100");
  const choose = (event) => {
    if (event.buttons !== 1) return;
    const box = svg.getBoundingClientRect();
    onChoose(Math.round(((event.clientX - box.left) / box.width) * width));
  };
  svg.addEventListener("pointerdown", choose);
  svg.addEventListener("pointermove", choose);
  return (ply) => cursor.setAttribute("d", `M${ply},0 V100`);
}
