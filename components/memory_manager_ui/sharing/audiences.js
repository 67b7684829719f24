// Audiences as the picker, the badges and the dialogs name and count them.
import { useProps } from "../kit/surface.js";
import { WIDE_THRESHOLD, isShared } from "../row/memory.js";

export const keyOf = ({ audience, team }) => (audience === "team" ? `team/${team ?? ""}` : (audience ?? "me"));
export const countOf = (choice) => choice.reader_count ?? (isShared(choice) ? (choice.readers?.length ?? 0) : 1);
export const choiceFor = (audiences, subject) => audiences.find((choice) => keyOf(choice) === keyOf(subject));

/** `audiences` with "me" first, whether or not the host listed it. */
export function withMe(audiences) {
  const given = audiences ?? [];
  return [given.find((choice) => !isShared(choice)) ?? { audience: "me" }, ...given.filter(isShared)];
}

/** Whether someone who cannot read a fact now might afterwards. */
export const widens = (from, to) => isShared(to) && from.audience !== "org" && keyOf(from) !== keyOf(to);

/** How many people would lose a fact, apart from this person. A moderator may not be among its readers. */
export function otherReaders(row, audiences) {
  if (!isShared(row)) return 0;
  const own = choiceFor(audiences, row);
  const readers = row.reader_count ?? (own ? countOf(own) : 0);
  return Math.max(0, readers - (own || row.owned ? 1 : 0));
}

export function useIsWide() {
  const threshold = useProps().wideThreshold ?? WIDE_THRESHOLD;
  return (subject) => subject.wide ?? (isShared(subject) && countOf(subject) > threshold);
}

export function nameOf(subject, label) {
  if (!isShared(subject)) return label("share_me");
  const { audience, team } = subject;
  return audience === "team" && team ? label("team_named", { name: team }) : label(`audience_${audience}`);
}

/** "Team design · 6 readers". */
export function reachOf(subject, label) {
  if (!isShared(subject)) return label("share_only_you");
  const audience = nameOf(subject, label);
  if (subject.reader_count == null && !subject.readers) return audience;
  return label("audience_readers", { audience, count: countOf(subject) });
}

/** `{text, wide, tone}` for a badge. */
export function useReachBadge(label) {
  const isWide = useIsWide();
  return (subject) => ({ text: reachOf(subject, label), wide: isWide(subject), tone: isWide(subject) ? "attention" : "neutral" });
}
