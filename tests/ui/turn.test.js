import assert from "node:assert/strict";
import { test } from "node:test";
import { sidesOf } from "../../components/memory_manager_ui/conversations/turn.js";

const label = (key) => key;

test("a side that was not kept is left out, and an agent with no name is the assistant", () => {
  const sides = sidesOf({ question: null, answer: { text: "Yes." } }, label);
  assert.deepEqual(sides.map(({ speaker, before }) => [speaker, before]), [["assistant", "Yes."]]);
});

test("a match deep in a long answer is shown with the few words before it", () => {
  const text = `${"Some filler.\n".repeat(50)}We named it Project Lantern, for now.`;
  const turn = { question: { text: "Which name?" }, answer: { text } };
  const [question, answer] = sidesOf(turn, label, ["zebra", "lantern"]);
  assert.equal(question.before, "Which name?");
  assert.deepEqual([answer.before, answer.marked, answer.after], ["…filler. We named it Project ", "Lantern", ", for now."]);
  assert.equal(sidesOf(turn, label)[1].before, text);
});
