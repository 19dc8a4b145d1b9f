import { plyInAddress, putPlyInAddress } from "./address.js";
import { createBoard } from "./board.js";
import { setText } from "./dom.js";
import { createGraph } from "./graph.js";
import { bindKeys } from "./keys.js";
import { createMoves } from "./moves.js";
import { describeEnding, narrate } from "./narration.js";
import { drawPlayers } from "./players.js";

const replay = JSON.parse(document.getElementById("replay").textContent);
const { frames } = replay;
const lastPly = frames.length - 1;
const root = document.getElementById("viewer");
const part = (selector) => root.querySelector(selector);
const control = (action) => part(`[data-action=${action}]`);
const playIcon = control("play").querySelector("path");
const ICONS = { play: playIcon.getAttribute("d"), pause: "M6 5h4v14H6zM14 5h4v14h-4z" };

const state = { ply: Math.min(plyInAddress() ?? 0, lastPly), timer: null };
const drawBoard = createBoard(part(".board"), replay.size);
const markMove = createMoves(part(".moves"), frames.slice(1), choose);
const markGraph = createGraph(part(".graph"), frames, choose);

function draw(animate) {
  const { ply } = state;
  const frame = frames[ply];
  const playing = state.timer !== null;
  const words = narrate(frame, ply === lastPly ? describeEnding(replay, frame.counts) : null);
  root.dataset.ply = ply;
  drawBoard(frame, animate);
  drawPlayers(root, frame);
  markMove(ply);
  markGraph(ply);
  part(".narration").setAttribute("aria-live", playing ? "off" : "polite");
  setText(part(".narration"), words);
  part(".scrubber").value = ply;
  part(".scrubber").setAttribute("aria-valuetext", `Ply ${ply} of ${lastPly}`);
  part(".permalink").href = `#ply-${ply}`;
  control("play").setAttribute("aria-pressed", playing);
  playIcon.setAttribute("d", playing ? ICONS.pause : ICONS.play);
  for (const action of ["first", "previous"]) control(action).setAttribute("aria-disabled", ply === 0);
  for (const action of ["next", "last"]) control(action).setAttribute("aria-disabled", ply === lastPly);
}

function show(wanted, keepPlaying) {
  const before = state.ply;
  state.ply = Math.max(0, Math.min(wanted, lastPly));
  clearTimeout(state.timer);
  const playOn = () => show(state.ply + 1, true);
  state.timer = keepPlaying && state.ply < lastPly ? setTimeout(playOn, Number(part(".speed").value)) : null;
  draw(Math.abs(state.ply - before) === 1);
  putPlyInAddress(state.ply);
}

function choose(ply) {
  show(ply, false);
}

const actions = {
  first: () => choose(0),
  previous: () => choose(state.ply - 1),
  next: () => choose(state.ply + 1),
  last: () => choose(lastPly),
  play: () => (state.timer !== null ? choose(state.ply) : show(state.ply === lastPly ? 0 : state.ply + 1, true)),
};

bindKeys(actions);
for (const [name, action] of Object.entries(actions)) control(name).addEventListener("click", action);
for (const { move, ply } of frames) {
  const square = part(`[data-square="${move}"]`);
  square?.classList.add("linked");
  square?.addEventListener("click", () => choose(ply));
}
part(".scrubber").addEventListener("input", (event) => choose(Number(event.target.value)));
part(".hints").addEventListener("change", (event) => part(".board").classList.toggle("no-hints", !event.target.checked));
window.addEventListener("hashchange", () => {
  const ply = plyInAddress();
  if (ply === null) return;
  choose(ply);
  part(".board").scrollIntoView({ block: "nearest" });
});
draw(false);
