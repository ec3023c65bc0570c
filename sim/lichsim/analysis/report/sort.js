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
