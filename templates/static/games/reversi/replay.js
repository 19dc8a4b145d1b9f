import { setText } from "../../viewer/dom.js";
import { createTransport } from "../../viewer/transport.js";
import { createBoard } from "./board.js";
import { createGrades } from "./grades.js";
import { drawGraph } from "./graph.js";
import { createMoves } from "./moves.js";
import { describeEnding, narrate } from "./narration.js";
import { drawPlayers } from "./players.js";
import { createRemarks } from "./remarks.js";

let replay = JSON.parse(document.getElementById("replay").textContent);
let { frames } = replay;
let lastPly = frames.length - 1;
const root = document.getElementById("viewer");
const part = (selector) => root.querySelector(selector);

drawGraph(part(".graph"), frames);
const { choose, start, setLastPly } = createTransport(root, lastPly, draw);
const drawBoard = createBoard(part(".board"), replay.size);
let markMove = createMoves(part(".moves"), frames.slice(1), choose);
const drawGrade = replay.blunderDiscs ? createGrades(root, replay, choose, drawBoard) : null;
let drawRemarks = createRemarks(document.querySelector(".remarks"), frames);

function draw(ply, stepped) {
  const frame = frames[ply];
  drawBoard(frame, stepped);
  drawPlayers(root, frame);
  markMove(ply);
  drawGrade?.(ply);
  drawRemarks(frame);
  setText(part(".narration"), narrate(frame, ply === lastPly ? describeEnding(replay, frame.counts) : null));
}

for (const { move, ply } of frames) {
  const square = part(`[data-square="${move}"]`);
  square?.classList.add("linked");
  square?.addEventListener("click", () => choose(ply));
}
part(".hints").addEventListener("change", (event) => part(".board").classList.toggle("no-hints", !event.target.checked));
document.addEventListener("replay", ({ detail }) => {
  replay = detail;
  frames = replay.frames;
  lastPly = frames.length - 1;
  markMove = createMoves(part(".moves"), frames.slice(1), choose);
  drawRemarks = createRemarks(document.querySelector(".remarks"), frames);
  part(".graph").replaceChildren();
  drawGraph(part(".graph"), frames);
  setLastPly(lastPly);
});
start();
