// A row whose `kind` is "quote": something said in a past conversation.
export const isQuote = (row) => row.kind === "quote";

/** "You said, 3 March" or "Milky said, yesterday". */
export function attribution({ speaker, agent, source }, label) {
  const date = source?.at;
  const key = speaker === "assistant" ? "agent_said" : "you_said";
  return label(key, { date, day: date, name: agent || label("assistant"), form: !date && "undated" });
}
