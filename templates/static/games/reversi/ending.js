import { positionOf } from "./frames.js";
import { SIDES } from "./narration.js";
import { incidentsOf, secondsOf, sideOf } from "./record.js";
import { other, winnerOf } from "./rules.js";

const STANDARD_MINUTES = 15;
const SLACK_SECONDS = 1;
const CORRECTIONS = 2;
const RESTARTS = 2;
const FAULTS = ["illegal", "malformed", "cut_off", "refusal"];

/** How the game truly ended: on the board, by a forfeit that the rules allow, or not yet. Each false claim is a `fault`. */
export function endingOf(record, last, fault) {
  const forfeits = incidentsOf(record).filter(({ kind, resumed }) => ["forfeit", "task-death"].includes(kind) && !resumed);
  const over = sideOf(record.status) === "over";
  let winner = winnerOf(positionOf(last, record.size));
  let forfeit = false;
  if (winner) {
    if (forfeits.some(({ kind }) => kind === "forfeit")) fault("forfeit", "an incident claims a forfeit, but the game was played to its end");
  } else if (forfeits.length && over) {
    const claim = forfeits.at(-1);
    for (const message of objections(record, claim, last)) fault("forfeit", message, last.ply + 1);
    if (forfeits.some(({ side }) => side !== claim.side)) fault("forfeit", "incidents claim that both sides forfeited, but only one can");
    forfeit = claim.side !== null;
    winner = forfeit ? other(claim.side) : null;
  }
  const truth = inWords(winner, forfeit, last.counts);
  if (winner && !over) fault("status", "“status” claims playing, but neither side can move");
  if (!winner && over) fault("unfinished", `“status” claims over, but ${SIDES[last.turn]} can still move and nobody forfeited`, last.ply + 1);
  else if ((sideOf(record.winner) ?? null) !== winner) fault("winner", `“winner” claims ${record.winner ?? "nobody"}, but ${truth}`);
  return { winner, forfeit, truth };
}

function inWords(winner, forfeit, { B, W }) {
  if (!winner) return "the game is unfinished";
  return winner === "draw" ? `it was drawn ${B}–${W}` : `${SIDES[winner]} won ${forfeit ? "by forfeit" : `${B}–${W}`}`;
}

function* objections(record, { side, kind, cause, ply, at }, last) {
  if (!side) return yield "the forfeit names no side";
  const claim = `claims that ${SIDES[side]} forfeited`;
  const moved = secondsOf(last.ply ? record.history.at(-1).at : record.createdAt);
  if (ply != null && ply !== last.ply + 1) yield `${claim} at ply ${ply}, but the history stops here`;
  if (at && moved !== null && secondsOf(at) < moved - SLACK_SECONDS) yield `${claim} at a time before the last move`;
  if (kind === "task-death") return;
  if (side !== last.turn) yield `${claim}, but it was ${SIDES[last.turn]}'s turn`;
  else if ((cause ?? "clock") === "clock") {
    const limit = record.clock?.minutes ?? STANDARD_MINUTES;
    const ended = secondsOf(at ?? record.updatedAt);
    if (ended === null || moved === null) yield `${claim} on time, but the record has no times to show it`;
    else if (ended - moved < 60 * limit - Math.min(SLACK_SECONDS, 6 * limit)) yield `${claim} on time after ${((ended - moved) / 60).toFixed(1)} minutes of ${limit}`;
  } else if (!isBorneOut(cause, incidentsOf(record).filter((each) => each.side === side), last.ply + 1)) {
    yield `${claim} by '${cause}', which the incidents do not bear out`;
  }
}

function isBorneOut(cause, incidents, ply) {
  if (cause === "corrections") return incidents.filter((each) => FAULTS.includes(each.kind) && each.ply === ply).length > CORRECTIONS;
  return cause === "restarts" ? incidents.filter(({ kind }) => kind === "restart").length > RESTARTS : cause === "resignation";
}
