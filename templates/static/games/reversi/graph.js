import { addPath } from "../../viewer/dom.js";

const MOST_DISCS = 70;

export function drawGraph(svg, frames) {
  svg.replaceChildren();
  (frames[0].evaluation ? drawEvaluation : drawShare)(svg, frames);
  for (const side of ["B", "W"]) drawForecastLine(svg, frames, side);
}

/** The score that one side expects Black to get, so that both lines rise for Black, as the graph does. */
function drawForecastLine(svg, frames, side) {
  const points = frames.filter((frame) => frame.confidence && frame.side === side).map(({ ply, confidence: { win, draw, loss } }) => [ply, (side === "B" ? loss : win) + draw / 2]);
  if (points.length && points.flat().every(Number.isFinite)) addPath(svg, `forecast-line ${side}`, `M${points.join(" ")}`);
}

/** Black's lead with best play: pale and dashed while it is an estimate, solid once it is exact. */
function drawEvaluation(svg, frames) {
  const point = ({ ply, evaluation }) => `${ply},${50 - (50 * evaluation.discs) / MOST_DISCS}`;
  const solved = frames.findIndex(({ evaluation }) => evaluation.exact);
  const parts = solved < 0 ? { estimated: frames } : { estimated: frames.slice(0, solved + 1), exact: frames.slice(solved) };
  for (const [kind, part] of Object.entries(parts)) {
    const line = part.map(point).join(" ");
    addPath(svg, `area ${kind}`, `M${part[0].ply},100 L${line} V100 Z`);
    addPath(svg, `line ${kind}`, `M${line}`);
  }
  addPath(svg, "even", `M0,50 H${frames.length - 1}`);
  // A line of no length with round ends stays a circle, however the graph is stretched.
  for (const frame of frames.filter(({ grade }) => grade?.blunder)) {
    for (const layer of ["halo", "blunder"]) addPath(svg, layer, `M${point(frame)} h0`);
  }
}

/** Black's share of the discs. */
function drawShare(svg, frames) {
  const width = Math.max(frames.length - 1, 1);
  const points = frames.map(({ counts }, ply) => `${ply},${(100 * counts.W) / (counts.B + counts.W)}`);
  addPath(svg, "share", `M0,100 L${points.join(" ")} H${width} V100 Z`);
  addPath(svg, "even", `M0,50 H${width}`);
}
