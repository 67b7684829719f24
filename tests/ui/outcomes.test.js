import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { outcomeOf } from "../../components/memory_manager_ui/reply/outcomes.js";

const KINDS = ["saved", "updated", "removed", "deleted_before", "paused", "offered", "offered_removal", "asked"];
const chip = (kind, state) => outcomeOf({ kind, state, text: "new", previous: "old" });

test("a chip with no kind or state, or an unknown one, says that the text was saved", () => {
  for (const unknown of [undefined, null, "", "constructor"]) {
    assert.deepEqual(chip(unknown, unknown), chip("saved", "saved"));
  }
});

test("what was done is undone, and what was not is accepted", () => {
  const events = KINDS.map((kind) => chip(kind).event);
  assert.deepEqual(events, ["undo", "undo", "undo", "accept", "accept", "accept", "accept", "accept"]);
});

test("a pressed chip has no button and waits for nothing", () => {
  for (const kind of KINDS) {
    assert.deepEqual([chip(kind, "undone").action, chip(kind, "undone").waits], [null, false]);
  }
});

test("a save, a removal and a way back each have an icon of their own", () => {
  const icons = [chip("saved"), chip("removed"), chip("removed", "undone"), chip("saved", "undone")];
  assert.deepEqual(icons.map(({ icon }) => icon), ["spark", "delete", "undo", "delete"]);
});

test("only a question can be declined, which keeps the memory as it is", () => {
  const questions = KINDS.filter((kind) => chip(kind).declines);
  assert.deepEqual(questions, ["offered", "offered_removal", "asked"]);
  for (const { title, shown, struck, action, declines } of questions.map((kind) => chip(kind, "declined"))) {
    assert.deepEqual([title, shown, struck, action, declines], ["chip_kept", "old", "", null, false]);
  }
});

test("a settled chip looks as before the press, with nothing to press", () => {
  for (const kind of KINDS) {
    assert.deepEqual(chip(kind, "settled"), { ...chip(kind), state: "settled", action: null, opens: false, declines: false });
  }
});

test("only a text that is in memory now can be opened", () => {
  const opened = (state) => KINDS.map((kind) => chip(kind, state).opens && chip(kind, state).shown);
  assert.deepEqual(opened("saved"), ["new", "new", false, false, false, false, "old", "old"]);
  assert.deepEqual(opened("undone"), [false, "old", "old", "new", false, "new", false, false]);
});

test("what is said while memory is paused is never shown", () => {
  for (const state of ["saved", "undone", "settled"]) {
    assert.equal(chip("paused", state).shown + chip("paused", state).struck, "");
  }
});

test("every title and button has its words", () => {
  const catalog = (feature) => new URL(`../../components/memory_manager_ui/${feature}/locales/en.json`, import.meta.url);
  const known = ["kit", "row", "reply"].flatMap((name) => Object.keys(JSON.parse(readFileSync(catalog(name)))));
  const named = KINDS.flatMap((kind) => [chip(kind).title, chip(kind).action, chip(kind, "undone").title]);
  assert.deepEqual(named.filter((key) => !known.includes(key)), []);
});
