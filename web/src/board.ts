/** Boards such as `..#|...` as little squares. */

import { make } from "./dom";

export function drawBoards(boards: string[][], label: string, className = ""): HTMLElement {
  const cell = (mark: string) => make("span", mark === "#" ? "filled" : "", !".#".includes(mark) && mark);
  const drawn = boards.map((rows) => {
    const board = make("span", "board", ...[...rows.join("")].map(cell));
    board.style.gridTemplateColumns = `repeat(${rows[0]?.length}, 1.2em)`;
    return board;
  });
  return Object.assign(make("span", `row ${className}`, ...drawn), { role: "img", ariaLabel: label, title: label });
}
