import { setText } from "../../viewer/dom.js";

export function drawPlayers(root, { counts, turn }) {
  for (const player of root.querySelectorAll("[data-player]")) {
    const side = player.dataset.player;
    player.classList.toggle("to-move", side === turn);
    setText(player.querySelector(".count"), String(counts[side]));
  }
}

/** What each side last said to the spectators. A long line opens when it has the focus. */
export function drawSay(root, say) {
  for (const player of root.querySelectorAll("[data-player]")) {
    const quote = player.querySelector(".say");
    setText(quote, say?.[player.dataset.player] ?? "");
    Object.assign(quote, { hidden: !quote.textContent, title: quote.textContent, tabIndex: 0 });
  }
}
