import { setText } from "../../viewer/dom.js";
import { createTransport } from "../../viewer/transport.js";
import { drawChain, drawDecision } from "./decision.js";
import { createDuelists } from "./duelists.js";
import { createField } from "./field.js";
import { drawGraph } from "./graph.js";
import { createInspector } from "./inspector.js";
import { createLedger } from "./ledger.js";
import { PLAYERS, wholeFrames } from "./positions.js";

const replay = JSON.parse(document.getElementById("replay").textContent);
const { cards } = replay;
const frames = wholeFrames(replay.frames);
const root = document.getElementById("viewer");
const part = (selector) => root.querySelector(selector);

drawGraph(part(".graph"), frames);
const { choose, pause, start } = createTransport(root, frames.length - 1, draw);
const inspect = createInspector(part(".inspector"), cards, pause);
const drawField = createField(part(".field"), cards, inspect);
const drawDuelists = createDuelists(root, frames, cards, inspect);
const markLedger = createLedger(part(".ledger"), frames, choose);

function drawClock({ turn, turn_player: player, phase }) {
  part(".clock").className = `clock p${player}`;
  setText(part(".turn"), turn ? `Turn ${turn} · ${PLAYERS[player]}` : "Opening");
  for (const item of part(".phases").children) item.setAttribute("aria-current", item.dataset.phase === phase);
}

function draw(ply, stepped) {
  const frame = frames[ply];
  drawField(frame, stepped);
  drawDuelists(ply);
  drawClock(frame);
  drawChain(part(".chain"), frame.chain, cards, inspect);
  drawDecision(part(".decision"), frame, replay);
  markLedger(ply);
  setText(part(".narration"), frame.events.map(({ text }) => text).join(" ") || (frame.decision?.answer ?? ""));
}

part(".every").addEventListener("change", (event) => {
  part(".ledger").classList.toggle("all", event.target.checked);
  markLedger(Number(root.dataset.ply));
});
start();
