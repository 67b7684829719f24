import assert from "node:assert/strict";
import { test } from "node:test";
import { relianceOf } from "../../components/memory_manager_ui/reply/reliance.js";

const reliance = (props) => relianceOf(props, (key, { count }) => `${key} ${count}`);

test("items come by score, and the best that the reply relied on is quoted", () => {
  const items = [{ id: "none" }, { id: "low", score: 0 }, { id: "dropped", score: 0.9, removed: true }];
  const found = reliance({ items });
  assert.deepEqual(found.items, items.toReversed());
  assert.equal(found.best.id, "low");
});

test("a reply relies on neither background nor removed items", () => {
  const [used, removed] = [{}, { removed: true, preloaded: true }];
  const background = [{ preloaded: true }, { kind: "living" }];
  assert.equal(reliance({ items: [used, removed, ...background] }).summary, "relied_on 1");
  assert.equal(reliance({ items: [removed, ...background] }).summary, "loaded_as_background 2");
  assert.equal(reliance({ items: [removed] }).summary, "removed_from_reply_count 1");
});

test("quotes are counted apart from facts, and come after them", () => {
  const [fact, quote] = [{ score: 0.4 }, { kind: "quote", score: 0.9 }];
  const both = relianceOf({ items: [quote, quote, fact] }, (key, values) => [key, ...Object.values(values)].join(" "));
  assert.equal(both.summary, "relied_on_both some_memories 1 some_quotes 2");
  assert.equal(both.best, fact);
  assert.equal(reliance({ items: [quote, { ...quote, removed: true }] }).summary, "relied_on_quotes 1");
  assert.equal(reliance({ count: 3, preloadedCount: 1, quoteCount: 2 }).summary, "relied_on_quotes 2");
});

test("the parent's counts stand for items that have not loaded", () => {
  assert.equal(reliance({ count: 6, preloadedCount: 2, removedCount: 1 }).summary, "relied_on 3");
});
