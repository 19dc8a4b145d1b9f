import { button, element, holding } from "../../viewer/dom.js";
import { isRestart, PLAYERS } from "./positions.js";

const UNLISTED = ["turn", "phase"];

/** List what happened, turn by turn. Returns a function that marks one ply. */
export function createLedger(ledger, frames, onChoose) {
  const rows = [];
  let turn = null;
  let group;

  function startTurn({ turn: number, turn_player: player, attempt }) {
    turn = number;
    const title = number ? `Turn ${number} · ${PLAYERS[player]}` : "Opening";
    const heading = element("h2", `p${player}`, frames.at(-1).attempt > 1 ? `Attempt ${attempt} · ${title}` : title);
    group = ledger.appendChild(holding(element("div", ""), heading));
  }

  function addRow(ply, lines, quiet) {
    const row = button(quiet ? "move quiet" : "move", "", () => onChoose(ply));
    row.tabIndex = -1;
    group.append(holding(row, element("small", "", ply), holding(element("span", ""), ...lines)));
    rows.push({ ply, row });
  }

  const line = (kind, player, text) => element("span", `line is-${kind} p${player}`, text);
  for (const [ply, frame] of frames.entries()) {
    const { decision, events } = frame;
    const listed = (some) => some.filter(({ event, text }) => text && !UNLISTED.includes(event))
      .map(({ event, player, text }) => line(event, player, text));
    if (isRestart(frame)) {
      startTurn(frame);
      addRow(ply, [line("choice", decision.player, decision.answer), ...listed(events)], false);
      continue;
    }
    // One decision can end a turn and open the next, so its events may go under two headings.
    const split = ply && frame.turn !== turn ? Math.max(events.findLastIndex(({ event }) => event === "turn"), 0) : events.length;
    const [before, after] = [listed(events.slice(0, split)), listed(events.slice(split))];
    if (!ply) startTurn(frame);
    const choice = decision ? line("choice", decision.player, `${PLAYERS[decision.player]}: ${decision.answer}`) : line("choice", null, "The duel begins");
    addRow(ply, before.length ? before : [choice], !before.length);
    if (frame.turn !== turn) startTurn(frame);
    if (after.length) addRow(ply, after, false);
  }

  let marked = [];
  return (ply) => {
    const focused = ledger.contains(document.activeElement);
    for (const row of marked) {
      row.removeAttribute("aria-current");
      row.tabIndex = -1;
    }
    marked = rows.filter((entry) => entry.ply === ply).map(({ row }) => row);
    for (const row of marked) row.setAttribute("aria-current", "step");
    // The list is one stop for the Tab key; the arrow keys move within it.
    const [first] = marked;
    first.tabIndex = 0;
    if (focused) first.focus({ preventScroll: true });
    ledger.scrollTop = first.offsetTop - Math.max((ledger.clientHeight - first.offsetHeight) / 2, 30);
  };
}
