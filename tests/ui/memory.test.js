import assert from "node:assert/strict";
import { test } from "node:test";
import { NEW_MEMORY, allows, excerpt, safeLink, splitAtMatch } from "../../components/memory_manager_ui/row/memory.js";

test("only a web or relative address becomes a link", () => {
  assert.deepEqual(safeLink("/calls#3"), { href: "/calls#3" });
  for (const url of ["https://example.com/a", "//example.com"]) {
    assert.deepEqual(safeLink(url), { href: url, target: "_blank", rel: "noopener noreferrer" });
  }
  for (const url of ["javascript:alert(1)", " Java\nScript:alert(1)", "data:text/html,x", "https://", " ", 7]) {
    assert.equal(safeLink(url), null);
  }
});

test("a match is marked once, as plain text and whatever its case", () => {
  assert.deepEqual(splitAtMatch("Uses C++ and c++", "c++"), { before: "Uses ", marked: "C++", after: " and c++" });
  assert.deepEqual(splitAtMatch("25 seats", ".*"), { before: "25 seats" });
});

test("an excerpt never splits a character", () => {
  assert.equal(excerpt("🦷".repeat(120)), "🦷".repeat(120));
  assert.equal(excerpt("🦷".repeat(121)), `${"🦷".repeat(120)}…`);
  assert.equal(excerpt(null), "");
});

test("a row allows everything unless it lists its actions or is not yet saved", () => {
  const rows = [{ id: "a" }, { id: "a", actions: ["edit"] }, { id: "a", actions: [] }, { id: NEW_MEMORY }];
  assert.deepEqual(rows.map((row) => allows(row, "edit")), [true, true, false, false]);
});
