// The review queue by keyboard. Answers are sent one after another, so that typing never waits for the server.
"use strict";

const cards = [...document.querySelectorAll(".doubt")];
const answered = [];
let sending = Promise.resolve();

function go(at) {
  const target = at < cards.length ? cards[Math.max(at, 0)] : document.getElementById("more");
  target?.focus();
  target?.scrollIntoView({ block: "nearest" });
}

function tell(card, text, failed = false) {
  const outcome = card.querySelector(".outcome");
  outcome.textContent = text;
  outcome.classList.toggle("failed", failed);
}

async function call(method, path, body) {
  const reply = await fetch(path, { method, body: JSON.stringify(body) });
  const content = await reply.json();
  if (!reply.ok) throw new Error(content.error);
  return content;
}

function answer(card, given, label) {
  if (card.classList.contains("answered")) return;
  card.classList.add("answered");
  tell(card, "Saving…");
  go(cards.indexOf(card) + 1);
  sending = sending.then(async () => {
    const { numbers } = await call("POST", "/api/decisions", [{ ref: card.dataset.ref, ...given }]);
    answered.push({ card, numbers });
    tell(card, `Saved: ${label}`);
  }).catch(error => {
    card.classList.remove("answered");
    tell(card, `Not saved: ${error.message}`, true);
    card.focus();
  });
}

function undo() {
  sending = sending.then(async () => {
    const { card, numbers } = answered.at(-1) ?? {};
    if (!card) return;
    try {
      for (const number of numbers) await call("DELETE", `/api/decisions/${number}`);
      answered.pop();
      card.classList.remove("answered");
      tell(card, "Undone");
    } catch (error) {
      tell(card, `Not undone: ${error.message}`, true);
    }
    card.focus();
  });
}

for (const card of cards) {
  card.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-answer]");
    if (button) answer(card, JSON.parse(button.dataset.answer), button.lastChild.textContent.trim());
  });
  card.addEventListener("submit", event => {
    event.preventDefault();
    answer(card, { right: card.elements.right.value }, card.elements.right.value);
  });
}

document.addEventListener("keydown", event => {
  const card = event.target.closest(".doubt"), at = card ? cards.indexOf(card) : cards.length;
  if (event.key === "Escape" && !event.defaultPrevented) card?.focus();
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.target.matches("input")) return;
  const control = [...card?.querySelectorAll("[data-key]") ?? []].find(each => each.dataset.key === event.key);
  if (control) control.matches("input") ? control.focus() : control.click();
  else if (event.key === "j") go(event.target === document.body ? 0 : at + 1);
  else if (event.key === "k") go(at - 1);
  else if (event.key === "u") undo();
  else return;
  event.preventDefault();
});

// Leaving the page would drop the answers that still wait their turn.
addEventListener("beforeunload", event => {
  if (cards.some(card => card.querySelector(".outcome").textContent === "Saving…")) event.preventDefault();
});

cards[0]?.focus({ preventScroll: true });
