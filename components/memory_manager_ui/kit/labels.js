// Turns a label's key and values into a sentence.
import { MOMENT_FORMATS, nearbyDay, parseDate, viewerLocale } from "./dates.js";

const catalogs = import.meta.glob("../**/locales/en.json", { eager: true, import: "default" });
const ENGLISH = Object.assign({}, ...Object.values(catalogs));

export const mergeLabels = (outer, inner) => ({
  locale: inner?.locale ?? outer?.locale,
  direction: inner?.direction ?? outer?.direction,
  messages: { ...outer?.messages, ...inner?.messages },
});

/** A label that has no placeholder or forms. It cannot throw, whatever the labels and the viewer's locale. */
export const plainLabel = ({ messages }, key) => (typeof messages[key] === "string" ? messages : ENGLISH)[key];

/**
 * `label(key, values)`. A message with several forms is chosen by `form`, by the plural of `count`, or by
 * `date` being near today. Until `inBrowser`, nothing depends on the viewer, so that prerendered HTML hydrates.
 */
export function createLabeller(labels, inBrowser) {
  const messages = { ...ENGLISH, ...labels.messages };
  const plurals = new Intl.PluralRules(labels.locale ?? "en");
  const locale = inBrowser ? viewerLocale(labels.locale) : "en";
  const numbers = new Intl.NumberFormat(locale);
  const scores = new Intl.NumberFormat(locale, { minimumFractionDigits: 2, maximumFractionDigits: 2 });
  const formatters = new Map();

  // Made on first use: they are slow to make, and a page may hold a hundred components.
  function formatMoment(name, date) {
    if (!formatters.has(name)) formatters.set(name, MOMENT_FORMATS.get(name)(locale));
    return formatters.get(name)(date);
  }

  function formsFor({ form, count, date }) {
    const day = inBrowser && parseDate(date);
    return [
      form,
      ...(count == null ? [] : [`=${count}`, plurals.select(count)]),
      day && nearbyDay(day),
      "other",
    ];
  }

  function show(name, value) {
    if (value == null) return "";
    if (MOMENT_FORMATS.has(name)) {
      const date = parseDate(value);
      if (date && inBrowser) return formatMoment(name, date);
      return name === "time" ? "" : String(value).slice(0, 10);
    }
    if (typeof value === "number") return (name === "score" ? scores : numbers).format(value);
    // Isolated, or a Latin name reorders the Arabic sentence around it.
    return labels.direction === "rtl" ? `\u2068${value}\u2069` : value;
  }

  function label(key, values = {}) {
    const message = messages[key] ?? key;
    const sentence =
      typeof message === "string"
        ? message
        : message[formsFor(values).find((form) => form && form in message)];
    return sentence.replace(/\{(\w+)\}/g, (_, name) => show(name, values[name]));
  }
  label.has = (key) => Object.hasOwn(messages, key);
  return label;
}
