import assert from "node:assert/strict";
import { test } from "node:test";
import { folded } from "../../components/memory_manager_ui/panel/categories.js";
import { othersReading, toggled } from "../../components/memory_manager_ui/selection/range.js";

const listed = [..."abcde"];
const after = (selected, id, anchor) => [...toggled(new Set(selected), listed, id, anchor)].sort().join("");

test("a range takes the new state of the row that was pressed, in either direction", () => {
  assert.equal(after("d", "b", "d"), "bcd");
  assert.equal(after("abcde", "d", "b"), "ae");
  assert.equal(after("a", "d", "no longer listed"), "ad");
});

test("readers are counted exactly, unless two teams may overlap", () => {
  const [sales, support] = ["sales", "support"].map((team, n) => ({ audience: "team", team, reader_count: 3 + n }));
  assert.deepEqual(othersReading([{}, sales, sales]), { readers: 2, isExact: true });
  assert.deepEqual(othersReading([sales, support]), { readers: 3, isExact: false });
  assert.deepEqual(othersReading([sales, { audience: "org", reader_count: 9 }]), { readers: 8, isExact: true });
});

test("folded categories keep the largest and the chosen one, in their order", () => {
  const chips = [..."abcdefghi"].map((name, count) => ({ name, count, pressed: name === "b" }));
  assert.equal(folded(chips).map(({ name }) => name).join(""), "befghi");
  assert.equal(folded(chips.slice(2)).length, 7);
});
