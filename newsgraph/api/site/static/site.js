// Suggestions as one types, charts by key and touch, and word of long waits. Every page but the review queue works without this.
"use strict";

// data-suggest="open" goes to the chosen entity, and "fill" puts it into the field. "loaded" fills in no provisional one.
function suggest(input, number) {
  const box = Object.assign(document.createElement("span"), { className: "suggesting" });
  const list = Object.assign(document.createElement("ul"), { id: `suggested-${number}`, role: "listbox", hidden: true });
  const focused = document.activeElement === input;
  const provisional = input.dataset.suggest !== "loaded";
  let found = [], chosen = -1, asking = new AbortController();
  input.replaceWith(box);
  box.append(input, list);
  if (focused) input.focus();
  Object.assign(input, { role: "combobox", autocomplete: "off", ariaAutoComplete: "list", ariaExpanded: "false" });
  input.setAttribute("aria-controls", list.id);
  list.ariaLabel = "Entities";

  function show(entities, at = -1) {
    [found, chosen] = [entities, at];
    list.replaceChildren(...entities.map((entity, row) => {
      const option = Object.assign(document.createElement("li"), {
        id: `${list.id}-${row}`, role: "option", ariaSelected: String(row === at),
        className: `entity ${entity.type ?? "other"}`,
      });
      const said = entity.provisional ? ["provisional", entity.description ?? entity.type].join(" · ") : entity.description;
      const about = Object.assign(document.createElement("small"), { textContent: said ?? entity.type });
      option.append(entity.name, about);
      option.addEventListener("mousedown", event => { event.preventDefault(); take(entity); });
      return option;
    }));
    list.hidden = !entities.length;
    input.ariaExpanded = String(!list.hidden);
    input.setAttribute("aria-activedescendant", at < 0 ? "" : `${list.id}-${at}`);
  }

  function close() {
    asking.abort();
    show([]);
  }

  function take(entity) {
    close();
    if (input.dataset.suggest === "open") location.assign(`/entities/${encodeURIComponent(entity.id)}`);
    else Object.assign(input.dataset, { id: entity.id, name: input.value = entity.name });
  }

  input.addEventListener("input", async () => {
    asking.abort();
    const { signal } = asking = new AbortController();
    try {
      const reply = await fetch(`/api/entities?${new URLSearchParams({ q: input.value, limit: 7, provisional })}`, { signal });
      show(reply.ok ? await reply.json() : []);
    } catch {
      if (!signal.aborted) show([]);
    }
  });
  // The field shows a name, which may have namesakes, so the form sends the id that came with it.
  input.form.addEventListener("formdata", ({ formData }) => {
    const { id, name } = input.dataset, values = formData.getAll(input.name);
    if (!id || input.value !== name) return;
    formData.delete(input.name);
    for (const value of values) formData.append(input.name, value === name ? id : value);
  });
  input.addEventListener("blur", close);
  input.addEventListener("keydown", event => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (list.hidden) return;
    if (step) show(found, (chosen + step + found.length + 2) % (found.length + 1) - 1);
    else if (event.key === "Enter" && chosen >= 0) take(found[chosen]);
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
  });
}

// A chart is one stop for Tab. The arrow keys, or a finger anywhere on it, choose a bar, whose link then shows below.
function explore(chart) {
  const bars = [...chart.querySelectorAll(".bars a")], svg = chart.querySelector(".bars");
  let touched = false;

  function choose(bar) {
    for (const each of bars) {
      each.tabIndex = each === bar ? 0 : -1;
      each.classList.toggle("current", each === bar);
    }
    const link = { href: bar.getAttribute("href"), textContent: bar.querySelector("title").textContent, tabIndex: -1 };
    chart.querySelector(".readout").replaceChildren(Object.assign(document.createElement("a"), link));
  }

  function follow({ pointerType, clientX }) {
    const away = bar => Math.abs((({ left, right }) => (left + right) / 2)(bar.getBoundingClientRect()) - clientX);
    if (touched = pointerType === "touch") choose(bars.reduce((best, bar) => away(bar) < away(best) ? bar : best));
  }

  bars.forEach((bar, at) => {
    bar.tabIndex = at === bars.length - 1 ? 0 : -1;
    bar.addEventListener("focus", () => touched || choose(bar));
    bar.addEventListener("keydown", event => {
      const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: bars.length - 1 }[event.key];
      touched = false;
      if (to === undefined) return;
      event.preventDefault();
      bars[to]?.focus();
    });
  });
  svg.addEventListener("pointerdown", follow);
  svg.addEventListener("pointermove", follow);
  svg.addEventListener("click", event => touched && event.preventDefault());
}

// data-wait says what the server is doing while the form's answer takes its time.
function announce(form) {
  const status = Object.assign(document.createElement("span"), { className: "meta waiting", role: "status" });
  let clock;
  form.addEventListener("submit", event => {
    if (clock) return event.preventDefault();  // a second tap would send it twice
    const started = Date.now();
    clock = setInterval(() => {
      status.textContent = `${form.dataset.wait}… ${Math.round((Date.now() - started) / 1000)} s`;
      form.append(status);
    }, 500);
  });
  const stop = () => { clock = clearInterval(clock); status.remove(); };
  addEventListener("pageshow", stop);
  form.addEventListener("input", stop);
}

// Only a reader who has turned it on gets this mark. A page that is merely fetched ahead is not read.
function noteRead({ dataset: { read: article, reader } }) {
  const send = () => fetch("/api/reads", { method: "POST", body: JSON.stringify([{ reader, article }]), keepalive: true });
  if (document.hidden) document.addEventListener("visibilitychange", send, { once: true });
  else send();
}

document.querySelectorAll("[data-read]").forEach(noteRead);
document.querySelectorAll("[data-suggest]").forEach(suggest);
document.querySelectorAll(".chart").forEach(explore);
document.querySelectorAll("[data-wait]").forEach(announce);

document.addEventListener("keydown", event => {
  const command = event.ctrlKey || event.metaKey;
  if (event.key === "Enter" && command && event.target.matches("textarea")) event.target.form.requestSubmit();
  if (event.key === "/" && !command && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    document.querySelector("[type=search]")?.select();
  }
});
