/** Draw Black's share of the discs over the game. Returns a function that moves the cursor to a ply. */
export function createGraph(svg, frames, onChoose) {
  const width = Math.max(frames.length - 1, 1);
  const points = frames.map(({ counts }, ply) => `${ply},${(100 * counts.W) / (counts.B + counts.W)}`);
  svg.setAttribute("viewBox", `0 0 ${width} 100`);
  addPath(svg, "share", `M0,100 L${points.join(" ")} H${width} V100 Z`);
  addPath(svg, "even", `M0,50 H${width}`);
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

function addPath(svg, className, outline) {
  const path = document.createElementNS(svg.namespaceURI, "path");
  path.setAttribute("class", className);
  path.setAttribute("d", outline);
  return svg.appendChild(path);
}
