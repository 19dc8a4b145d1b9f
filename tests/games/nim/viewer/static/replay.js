import { createTransport } from "../../viewer/transport.js";

const root = document.getElementById("viewer");
const { frames } = JSON.parse(document.getElementById("replay").textContent);

function draw(ply) {
  const { heap } = frames[ply];
  root.querySelector(".stage").textContent = "●".repeat(heap);
  root.querySelector(".narration").textContent = ply ? `${frames[ply - 1].heap - heap} taken, ${heap} left` : `${heap} stones`;
}

createTransport(root, frames.length - 1, draw).start();
