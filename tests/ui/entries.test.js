import assert from "node:assert/strict";
import { test } from "node:test";
import { historyLines } from "../../components/memory_manager_ui/history/entries.js";

const label = (key, { form }) => (form ? `${key}/${form}` : key);
label.has = (key) => key !== "history_unheard_of";
const factsOf = (entry) => historyLines([entry], label)[0].facts.map(({ text }) => text);

test("a line says who did what, and what came of it", () => {
  assert.deepEqual(factsOf({ action: "learned", source: "Call notes", uses: 2 }), [
    "history_learned/other",
    "Call notes",
    "uses",
  ]);
  assert.deepEqual(factsOf({ action: "transferred", actor: "Lena", owned: true }), [
    "history_transferred/named",
    "new_owner/you",
  ]);
});

test("an action without words of its own reads as a change", () => {
  assert.deepEqual(factsOf({ action: "unheard_of", by_you: true }), ["history_changed/you"]);
});

test("older lines keep their keys when a newer one arrives", () => {
  const older = [{ action: "edited" }, { action: "learned", superseded_at: "2025-09-25" }];
  const lines = historyLines([{ action: "pruned" }, ...older], label);
  assert.deepEqual(lines.slice(1), historyLines(older, label));
  assert.deepEqual(lines.map(({ state }) => state), ["removed", "ready", "replaced"]);
});
