// The search that the panel does itself when its parent gives no counts.
const ACCENTS = /[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]/g;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;
const UNSPACED =
  /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

// Through upper case, so that "ß" becomes "ss".
const fold = (text) =>
  text
    .normalize("NFKD")
    .replace(ACCENTS, "")
    .normalize("NFC")
    .toUpperCase()
    .toLowerCase()
    .replaceAll("ς", "σ");

const wordsOf = (text) => fold(text ?? "").split(/\s+/).filter(Boolean);

export const sameWords = (one, other) => wordsOf(one).join(" ") === wordsOf(other).join(" ");

const LONGEST_TWIN = 30;

/** `rows`, with each moved up beside an earlier one that differs in a single word, such as a number. */
export function twinsTogether(rows) {
  const groups = [];
  const byPattern = new Map();
  for (const row of rows) {
    const words = wordsOf(row.text);
    const comparable = words.length > 2 && words.length <= LONGEST_TWIN ? words : [];
    const patterns = comparable.map((_, at) => `${words.slice(0, at)} ${words.slice(at + 1)}`);
    const group = patterns.map((pattern) => byPattern.get(pattern)).find(Boolean) ?? [];
    if (group.push(row) === 1) groups.push(group);
    for (const pattern of patterns) byPattern.set(pattern, group);
  }
  return groups.flat();
}

const joinsAWord = (character) => WORD_CHARACTER.test(character) && !UNSPACED.test(character);

function startsAWord(text, word) {
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
    if (at === 0 || !joinsAWord(word[0]) || !joinsAWord(text[at - 1])) return true;
  }
  return false;
}

/** A test that every typed word begins a word of a row's text, category or source, whatever the case and accents. */
export function matcher(query) {
  const words = wordsOf(query);
  if (words.length === 0) return () => true;
  return (row) => {
    const text = fold(
      [row.text, row.category, row.source?.label ?? row.source]
        .filter((part) => typeof part === "string")
        .join("\n"),
    );
    return words.every((word) => startsAWord(text, word));
  };
}
