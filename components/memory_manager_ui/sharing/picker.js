// Choosing an audience: the choices, who would read, all that goes along, and Org's second step.
import { useId, useLayoutEffect, useRef, useState } from "react";
import { useEscape } from "../kit/keys.js";
import { useSurface } from "../kit/surface.js";
import { isShared, sourceOf } from "../row/memory.js";
import { choiceFor, countOf, keyOf, nameOf, reachOf, useIsWide, widens, withMe } from "./audiences.js";

const FEW_READERS = 6;

// Where the store files a fact that has no category.
const DEFAULT_CATEGORY = "General";

function useKeeping() {
  const [keep, setKeep] = useState(true);
  return { keep, input: { type: "checkbox", checked: keep, onChange: (event) => setKeep(event.target.checked) } };
}

/** The checkbox that lets a person leave a fact's source out. `null` for a fact without one. */
export function useSourceChoice(row) {
  const keeping = useKeeping();
  const { label: name, url } = sourceOf(row);
  return name || url ? { name, url, ...keeping } : null;
}

/** All that new readers see beside the text: what the person can leave out, and the `details` that stay. */
export function useDisclosed(row, categoryOptional) {
  const { label } = useSurface();
  const source = useSourceChoice(row);
  const keeping = useKeeping();
  const optional = categoryOptional && row.category && row.category !== DEFAULT_CATEGORY;
  const { at } = sourceOf(row);
  const details = [
    label("share_your_name"),
    at ? label("added_on", { date: at }) : label("share_its_date"),
    row.category && !optional && label("share_in_category", { name: row.category }),
    row.expires_at && label("expires", { date: row.expires_at }),
    row.pinned && label("pinned"),
    row.uses > 0 && label("uses", { count: row.uses }),
    row.scope === "channel" && row.channel && label("channel_named", { name: row.channel }),
    (row.agent || row.learned_by) && label("agent_named", { name: row.agent || row.learned_by }),
    // That it was corrected while private stays private.
    isShared(row) && row.edited_at && label("history_edited", { form: "other" }),
  ];
  return {
    source,
    category: optional ? { name: row.category, fallback: DEFAULT_CATEGORY, ...keeping } : null,
    details: details.filter(Boolean).map((text, key) => ({ key, text })),
    keepSource: source?.keep ?? true,
    keepCategory: !optional || keeping.keep,
  };
}

export function useReaders(choice) {
  const [expanded, setExpanded] = useState(false);
  const readers = choice?.readers ?? [];
  const shown = expanded ? readers : readers.slice(0, FEW_READERS);
  return {
    count: countOf(choice ?? {}),
    names: shown.map(({ user, name }) => ({ key: user, name: name || user })),
    canExpand: readers.length > FEW_READERS,
    expanded,
    toggle: () => setExpanded(!expanded),
  };
}

function readersLost(from, to) {
  if (!from?.readers || !isShared(from)) return 0;
  if (!isShared(to)) return Math.max(0, countOf(from) - 1);
  const staying = new Set((to.readers ?? []).map((reader) => reader.user));
  return to.audience === "org" ? 0 : from.readers.filter((reader) => !staying.has(reader.user)).length;
}

/** Moves focus with the step, since the button that was pressed is gone. */
function useStepFocus(form, confirming) {
  const last = useRef(confirming);
  useLayoutEffect(() => {
    if (last.current !== confirming) form.current.querySelector("[data-mm-focus]")?.focus();
    last.current = confirming;
  }, [confirming]);
}

/** `row` is the fact as it stands. With `changing`, its present audience cannot be submitted. */
export function useAudienceForm(row, audiences, changing, busy, categoryOptional, onSubmit) {
  const { label } = useSurface();
  const isWide = useIsWide();
  const name = useId();
  const form = useRef(null);
  const [picked, setPicked] = useState(null);
  const [asked, setAsked] = useState(false);
  const disclosed = useDisclosed(row, categoryOptional);

  const choices = withMe(audiences);
  const present = choiceFor(choices, row);
  // A team that the person leaves while choosing falls back to where they started, never to a wider one.
  const chosen = choices.find((choice) => keyOf(choice) === picked) ?? present ?? choices[0];
  const widening = widens(row, chosen);
  const needsSecondStep = widening && chosen.audience === "org";
  const confirming = asked && needsSecondStep;
  const blocked = Boolean(busy) || (changing && chosen === present);
  const lost = readersLost(present, chosen);
  useStepFocus(form, confirming);
  useEscape(form, () => (confirming ? setAsked(false) : false));

  return {
    chosen,
    shared: isShared(chosen),
    count: countOf(chosen),
    confirming,
    needsSecondStep,
    blocked,
    disclosed: widening ? disclosed : null,
    warning: widening && isWide(chosen) ? label("share_wide", { count: countOf(chosen) }) : "",
    loss: lost ? label("share_lost", { count: lost }) : "",
    choices: choices.map((choice) => ({
      key: keyOf(choice),
      name: nameOf(choice, label),
      count: countOf(choice),
      wide: isWide(choice),
      checked: choice === chosen,
      input: {
        type: "radio",
        name,
        checked: choice === chosen,
        tabIndex: choice === chosen ? 0 : -1,
        "aria-label": isWide(choice) ? label("share_wide_choice", { audience: reachOf(choice, label) }) : reachOf(choice, label),
        "data-mm-focus": choice === chosen ? "" : undefined,
        onChange() {
          setPicked(keyOf(choice));
          setAsked(false);
        },
      },
    })),
    back: () => setAsked(false),
    // The second half of a double click lands on the second step's button.
    refuseDoubleClick: (event) => event.detail > 1 && event.preventDefault(),
    form: {
      ref: form,
      onSubmit(event) {
        event.preventDefault();
        if (blocked) return;
        if (needsSecondStep && !confirming) return setAsked(true);
        onSubmit(chosen.audience, chosen.team ?? "", !widening || disclosed.keepSource, !widening || disclosed.keepCategory);
      },
    },
  };
}
