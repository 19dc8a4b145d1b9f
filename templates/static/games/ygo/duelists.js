import { cardButton, redraw } from "./field.js";
import { isRestart, PLAYERS } from "./positions.js";

/** Returns a function that draws both players' life points and hands at a ply. */
export function createDuelists(root, frames, cards, inspect) {
  return (ply) => {
    for (const [seat, { lp, hand }] of frames[ply].sides.entries()) {
      const node = root.querySelector(`.duelist.p${seat}`);
      const part = (selector) => node.querySelector(selector);
      const change = ply && !isRestart(frames[ply]) ? lp - frames[ply - 1].sides[seat].lp : 0;
      const place = `${PLAYERS[seat]}’s hand`;
      node.classList.toggle("on-turn", frames[ply].turn_player === seat);
      part(".lp").textContent = lp;
      part(".change").textContent = change ? `${change > 0 ? "+" : "−"}${Math.abs(change)}` : "";
      part(".change").className = `change ${change > 0 ? "good" : "bad"}`;
      part(".meter i").style.width = `${Math.min((100 * Math.max(lp, 0)) / Math.max(frames[0].sides[seat].lp, 1), 100)}%`;
      part(".hand").setAttribute("aria-label", `${place}, ${hand.length}`);
      redraw(part(".hand"), hand, false, () => hand.map(({ code }) => cardButton(cards, { code }, place, inspect)));
    }
  };
}
