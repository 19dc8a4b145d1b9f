import { setText } from "../../viewer/dom.js";

export function drawPlayers(root, { counts, turn }) {
  for (const player of root.querySelectorAll("[data-player]")) {
    const side = player.dataset.player;
    player.classList.toggle("to-move", side === turn);
    setText(player.querySelector(".count"), String(counts[side]));
  }
}
