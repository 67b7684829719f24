// Dates as the viewer reads them: in their locale and time zone.
const DAY = 86_400_000;
const NEARBY = { "-1": "yesterday", 0: "today", 1: "tomorrow" };

/** A Date from an ISO string or Python's `str(datetime)`, or null. A bare date is a local day. */
export function parseDate(value) {
  if (!value) return null;
  const text = String(value).replace(" ", "T");
  const date = new Date(typeof value === "number" ? value : text.length === 10 ? `${text}T00:00` : text);
  return Number.isNaN(date.getTime()) ? null : date;
}

const dayNumber = (date) => Date.UTC(date.getFullYear(), date.getMonth(), date.getDate()) / DAY;

/** "yesterday", "today", "tomorrow" or undefined. */
export const nearbyDay = (date) => NEARBY[dayNumber(date) - dayNumber(new Date())];

/** A browser on Linux can report a POSIX name, which Intl refuses: "en-US@posix" in Chromium, "C" in WebKit. */
function asLocales(name) {
  try {
    return Intl.getCanonicalLocales(name.split(/[.@]/)[0].replaceAll("_", "-"));
  } catch {
    return [];
  }
}

/** The viewer's own locale, unless the labels chose another language: a sentence stays in one. */
export function viewerLocale(labelsLocale) {
  const language = (locale) => locale.split("-")[0].toLowerCase();
  const own = navigator.languages.flatMap(asLocales);
  if (!labelsLocale) return own[0] ?? "en";
  if (labelsLocale.includes("-")) return labelsLocale;
  return own.find((locale) => language(locale) === language(labelsLocale)) ?? labelsLocale;
}

function dayFormatter(locale, month) {
  const thisYear = new Intl.DateTimeFormat(locale, { day: "numeric", month });
  const otherYear = new Intl.DateTimeFormat(locale, { day: "numeric", month, year: "numeric" });
  return (date) => (date.getFullYear() === new Date().getFullYear() ? thisYear : otherYear).format(date);
}

/** How a label's placeholder of each name writes a moment: "3 Mar", "3 March" and "14:05". */
export const MOMENT_FORMATS = new Map([
  ["date", (locale) => dayFormatter(locale, "short")],
  ["day", (locale) => dayFormatter(locale, "long")],
  ["time", (locale) => new Intl.DateTimeFormat(locale, { timeStyle: "short" }).format],
]);

/** The value of a date input for the local day that holds `value`. */
export function toDayInput(value) {
  const date = parseDate(value);
  return date ? new Date(dayNumber(date) * DAY).toISOString().slice(0, 10) : "";
}

/** The last second of a date input's local day, as an ISO instant. */
export const endOfDay = (day) => (day ? (parseDate(`${day}T23:59:59`)?.toISOString() ?? "") : "");
