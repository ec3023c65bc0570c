for (const heading of document.querySelectorAll("th")) {
  heading.addEventListener("click", () => {
    const body = heading.closest("table").tBodies[0];
    const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    const cell = (row) => row.cells[heading.cellIndex];
    const number = (row) => Number(cell(row).dataset.n ?? -Number.MAX_VALUE);
    const order = heading.classList.contains("n")
      ? (one, other) => number(one) - number(other)
      : (one, other) => cell(one).textContent.localeCompare(cell(other).textContent);
    for (const other of heading.parentNode.children) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    body.replaceChildren(...[...body.rows].sort((one, other) => direction * order(one, other)));
  });
}

// A filter hides only what names another value. What is averaged over that filter's values stays as it is.
const filters = [...document.querySelectorAll("#filters select")];
document.querySelector("#filters")?.addEventListener("change", () => {
  const chosen = filters.filter((filter) => filter.value);
  for (const part of document.querySelectorAll("[data-hero], [data-difficulty], [data-players]")) {
    part.hidden = chosen.some(({ name, value }) => name in part.dataset && !part.dataset[name].split("+").includes(value));
  }
  document.querySelector("#filtered").textContent = chosen.length ? "Averages over all the games stay as they are." : "";
});

for (const game of document.querySelectorAll(".game")) {
  const slider = game.querySelector("input");
  const show = () => game.querySelectorAll(".turn").forEach((turn, at) => (turn.hidden = at !== slider.valueAsNumber));
  slider.addEventListener("input", show);
  for (const button of game.querySelectorAll(".stepper button")) {
    button.addEventListener("click", () => {
      slider.valueAsNumber += Number(button.value);
      show();
    });
  }
}
