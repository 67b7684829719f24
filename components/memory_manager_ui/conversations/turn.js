// What one turn shows.
import { excerpt, splitAtMatch } from "../row/memory.js";

export const momentOf = ({ at }, label) => (at ? label("turn_moment", { date: at, day: at, time: at }) : "");

/** A turn's words, short enough to go into a control's name. */
export const nameOf = (turn) => excerpt(turn.question?.text || turn.answer?.text);

const LONGEST_LEAD = 60;

/** A row shows three lines, so a match further in is brought forward. */
function fromNearMatch({ before, ...rest }) {
  const lead = [...before.replace(/\s+/g, " ")];
  if (lead.length <= LONGEST_LEAD) return { before: lead.join(""), ...rest };
  return { before: `…${lead.slice(-LONGEST_LEAD / 2).join("").replace(/^\S* /, "")}`, ...rest };
}

/** The question and the answer, each with the first of `words` that it holds marked. */
export function sidesOf(turn, label, words = []) {
  const speakers = { question: label("turn_you"), answer: turn.agent || label("assistant") };
  return Object.entries(speakers).flatMap(([key, speaker]) => {
    const { text, silenced } = turn[key] ?? {};
    if (!text) return [];
    const split = words.map((word) => splitAtMatch(text, word)).find(({ marked }) => marked);
    return [{ key, speaker, silenced, name: excerpt(text), ...(split ? fromNearMatch(split) : { before: text }) }];
  });
}
