const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

/** Let a pointer or the keyboard press squares. The board is one stop for the Tab key, and the arrows move within it. */
export function bindSquares(board, onPress) {
  let squares = [];
  let size = 0;

  function focus(wanted) {
    for (const square of squares) square.tabIndex = square === wanted ? 0 : -1;
    wanted.focus();
  }

  // A click takes no focus, so that the arrows go on stepping through the game.
  board.addEventListener("mousedown", (event) => {
    event.preventDefault();
    document.activeElement?.blur();
  });
  board.addEventListener("click", ({ target }) => {
    const square = target.closest(".square");
    if (square) onPress(square.dataset.square);
  });
  board.addEventListener("keydown", (event) => {
    const index = squares.indexOf(event.target);
    const step = STEPS[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey || !(step || ["Enter", " "].includes(event.key))) return;
    event.preventDefault();
    event.stopPropagation();
    if (!step) return onPress(event.target.dataset.square);
    const [row, file] = [Math.floor(index / size) + step[0], (index % size) + step[1]].map((line) => Math.max(0, Math.min(line, size - 1)));
    focus(squares[row * size + file]);
  });

  return {
    /** Call it whenever the board has new squares. */
    prepare(side) {
      size = side;
      squares = [...board.querySelectorAll(".square")];
      board.setAttribute("role", "grid");
      squares.forEach((square, index) => Object.assign(square, { role: "gridcell", tabIndex: index ? -1 : 0 }));
    },
    focusLegal: () => focus(board.querySelector(".legal") ?? squares[0]),
  };
}
