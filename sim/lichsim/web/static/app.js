// The server makes every page. This only fetches the next one and swaps it in, so that focus and scrolling stay.
//
// data-saves      A form that is posted at each change. While one types, only the data-live parts are swapped.
// data-refreshes  A form whose page is fetched again, with its values, when some of its inputs change.
// data-swap       A link or a form whose page takes this one's place.
// data-reload     Marks an answer that must replace the whole page, since this one was out of date.
// data-poll       The part #live, while its job is running.

const POLL_MS = 300;
const TYPING_MS = 250;
const byId = (id) => document.getElementById(id);
const OFFLINE = new Error("The server is not answering.");
let typing = null;
let pending = Promise.resolve();
let changes = 0;

// Requests go one at a time, since each form carries what the last answer said.
function inTurn(step) {
  document.body.ariaBusy = "true";
  const own = (pending = pending.then(step).catch((error) => error === OFFLINE || reportError(error)));
  own.then(() => own === pending && !typing && (document.body.ariaBusy = null));
}

async function fetchPage(address, options) {
  const response = await fetch(address, options).catch(() => null);
  byId("offline").hidden = Boolean(response);
  if (!response) throw OFFLINE;
  return { address: response.url, page: new DOMParser().parseFromString(await response.text(), "text/html") };
}

function replace(old, fresh) {
  const focused = old.contains(document.activeElement) ? document.activeElement : null;
  const kept = [...old.querySelectorAll("details[id], .board-scroll, .table-responsive")];
  const states = kept.map((part) => [part.id, part.open, part.scrollLeft]);
  for (const tooltip of document.querySelectorAll(".tooltip")) tooltip.remove();
  old.replaceWith(fresh);
  for (const [id, open, scrollLeft] of states) {
    if (byId(id)) Object.assign(byId(id), { open: open || byId(id).open, scrollLeft });
  }
  if (focused) {
    const same = byId(focused.id);
    const next = same?.matches("[tabindex], a, button:enabled, input, select") ? same : byId("question") ?? byId("ending");
    (next ?? byId("main")).focus({ preventScroll: true });
  }
}

function show({ address, page }) {
  if (new URL(address).pathname !== location.pathname && page.querySelector("[aria-current]")) {
    return location.assign(address);
  }
  history.replaceState(null, "", address);
  document.title = page.title;
  replace(byId("main"), page.getElementById("main"));
}

function post(form, extra) {
  const body = new URLSearchParams(new FormData(form));
  for (const [name, value] of Object.entries(extra ?? {})) body.set(name, value);
  return fetchPage(form.getAttribute("action"), { method: "POST", body });
}

// A page from the server never replaces what has been entered since it was asked for.
const typedMeanwhile = new Map();
function save(extra, isTyping, button) {
  inTurn(async () => {
    // Things are removed and moved by their place, which a click on an earlier page no longer tells.
    if (button?.matches("[name=remove], [name=up]") && !button.isConnected) return;
    const before = changes;
    typedMeanwhile.clear();
    const answer = await post(byId("editor"), extra);
    if (!answer.page.getElementById("editor") || answer.page.querySelector("[data-reload]")) return show(answer);
    if ((extra && !extra.spot) || (!isTyping && before === changes)) {
      show(answer);
      for (const [id, value] of extra?.remove || extra?.up ? [] : typedMeanwhile) if (byId(id)) byId(id).value = value;
      return;
    }
    const parts = extra ? "[data-live], #board, [name=values]" : "[data-live]";
    for (const old of document.querySelectorAll(parts)) {
      const fresh = old.id ? answer.page.getElementById(old.id) : answer.page.querySelector("[name=values]");
      if (fresh && fresh.outerHTML !== old.outerHTML) replace(old, fresh);
    }
  });
}

document.addEventListener("input", ({ target }) => {
  changes += 1;
  if (target.matches("[data-saves] input:is([type=text], [type=number])")) {
    typedMeanwhile.set(target.id, target.value);
    clearTimeout(typing);
    document.body.ariaBusy = "true";
    typing = setTimeout(() => ((typing = null), save(null, true)), TYPING_MS);
  }
});

// Back can bring a page out of memory as it was left, and a design or a game may have changed since.
addEventListener("pageshow", ({ persisted }) => persisted && (byId("editor") ?? byId("game") ?? byId("live")) && location.reload());

addEventListener("pagehide", () => {
  if (typing) navigator.sendBeacon(byId("editor").getAttribute("action"), new URLSearchParams(new FormData(byId("editor"))));
});

function changed(target) {
  const form = target.form;
  const refreshes = form?.dataset.refreshes;
  if (form?.matches("[data-saves]") && target.matches("select, [type=checkbox]") && !target.closest("[data-unsaved]")) {
    save(target.matches("[data-menu]") ? {} : null, false);
  } else if (refreshes === "all" || target.matches("[data-refresh]") || (refreshes === "choices" && target.matches("select, [type=checkbox]"))) {
    inTurn(async () => {
      const before = changes;
      const here = target.isConnected ? form : byId(target.id)?.form ?? form;
      const answer = await fetchPage(`${here.dataset.from ?? location.pathname}?${new URLSearchParams(new FormData(here))}`);
      if (before === changes) show(answer);
    });
  }
}

// The arrow keys change a closed menu at each press, so a menu that adds something waits for Enter.
let isBrowsing = false;
document.addEventListener("change", ({ target }) => (isBrowsing && target.matches("[data-menu]")) || changed(target));
document.addEventListener("pointerdown", () => (isBrowsing = false));
document.addEventListener("keyup", () => (isBrowsing = false));
document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  isBrowsing = key !== "Enter";
  if (target.matches("[data-menu]") && key === "Enter" && target.value) {
    event.preventDefault();
    changed(target);
  } else if (target.matches("[data-spot]") && (key === "Enter" || key === " ")) {
    event.preventDefault();
    clickSpot(target.dataset.spot);
  }
});

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  const extra = submitter?.name ? { [submitter.name]: submitter.value } : {};
  if (form.matches("[data-saves]")) {
    event.preventDefault();
    clearTimeout(typing);
    typing = null;
    save(submitter?.name ? extra : null, !submitter?.name, submitter);
  } else if (form.matches("[data-swap]")) {
    event.preventDefault();
    // A second click on the same page would be a move in a position that its player has not seen.
    inTurn(async () => form.isConnected && show(await post(form, extra)));
  }
});

function clickSpot(spot) {
  if (byId("editor")) {
    const { tool, removes } = byId("editor").elements;
    return save({ spot, tool: tool.value, removes: removes.checked ? "1" : "" }, false);
  }
  const moves = [...document.querySelectorAll(".moves [data-at]")].filter((move) => move.dataset.at === spot);
  if (moves.length === 1) return moves[0].click();
  byId("prompt").textContent = `Choose what to do at ${spot}:`;
  byId("narrowed").replaceChildren(...moves.map((move) => move.cloneNode(true)));
  byId("narrowed").firstChild.focus();
}

document.addEventListener("click", (event) => {
  const spot = event.target.closest("[data-spot]");
  const link = event.target.closest("a[data-swap]");
  // The second half of a double-click would land on whatever has moved up into that place.
  if (event.detail > 1 && event.target.closest("[name=remove]")) event.preventDefault();
  if (spot) clickSpot(spot.dataset.spot);
  if (link && !(event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    inTurn(async () => show(await fetchPage(byId(link.id).href)));
  }
});

// Swapping a button between its press and its release would swallow the click.
let isPressed = false;
for (const kind of ["pointerdown", "pointerup", "pointercancel"]) {
  addEventListener(kind, () => (isPressed = kind === "pointerdown"));
}

async function poll() {
  const old = document.querySelector("#live[data-poll]");
  const answer = old && !document.hidden && (await fetchPage(location.href).catch(() => null));
  if (answer && old.isConnected && !isPressed) {
    const fresh = answer.page.getElementById("live");
    fresh ? update(old, fresh) : show(answer);
  }
  setTimeout(poll, POLL_MS);
}

// What has not changed stays as it is, with any tooltip, selection or half-filled form in it.
const sources = new WeakMap();
function update(old, fresh) {
  if (old.children.length !== fresh.children.length) return replace(old, fresh);
  const parts = [...fresh.children];
  [...old.children].forEach((part, at) => {
    const source = parts[at].outerHTML;
    if (source !== (sources.get(part) ?? part.outerHTML)) replace(part, parts[at]);
    sources.set(old.children[at], source);
  });
  old.toggleAttribute("data-poll", fresh.hasAttribute("data-poll"));
  old.dataset.state = fresh.dataset.state;
}

poll();
new bootstrap.Tooltip(document.body, { selector: "[data-bs-toggle=tooltip]" });
