import { isRestart, PLAYERS } from "./positions.js";

/** The seat whose view the page's address asks for (`?view=1` is Player 1's), or null for the full one. */
export function seatInAddress() {
  const seat = ["1", "2"].indexOf(new URLSearchParams(location.search).get("view"));
  return seat < 0 ? null : seat;
}

export function putSeatInAddress(seat) {
  const address = new URL(location.href);
  if (seat === null) address.searchParams.delete("view");
  else address.searchParams.set("view", seat + 1);
  history.replaceState(null, "", address);
}

/** Whole frames as one seat was shown them. The other seat's decisions keep nothing but `withheld`. */
export function seenBy(frames, seat) {
  if (seat === null) return frames;
  return frames.map((frame) => ({
    ...frame,
    sides: frame.sides.map((side, owner) => (owner === seat ? side : fromAcross(side))),
    events: (frame.heard?.[seat] ?? []).map((told, index) => (typeof told === "string" ? { ...frame.events[index], text: told } : told)),
    decision: decisionSeenBy(frame, seat),
  }));
}

function decisionSeenBy(frame, seat) {
  const { decision } = frame;
  if (!decision || decision.player === seat) return decision;
  if (isRestart(frame)) return { player: decision.player, tool: decision.tool, answer: `Attempt ${frame.attempt}.` };
  return { withheld: `${PLAYERS[seat]} was not asked here, and saw only what it led to.` };
}

function fromAcross(side) {
  const cover = (card) => (card?.secret ? { hidden: true, position: card.position, materials: card.materials } : card);
  const open = (card) => !card.secret;
  return {
    ...side,
    monster_zone: side.monster_zone.map(cover),
    spell_trap_zone: side.spell_trap_zone.map(cover),
    pendulum_zone: side.pendulum_zone.map(cover),
    field_zone: cover(side.field_zone),
    banished: side.banished.map(cover),
    hand: side.hand.filter(open),
    extra_deck: side.extra_deck.filter(open),
  };
}
