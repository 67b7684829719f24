// The draft of a memory's category and expiry.
import { useRef, useState } from "react";
import { useAnnounced } from "../kit/changes.js";
import { endOfDay, parseDate, toDayInput } from "../kit/dates.js";
import { useSurface } from "../kit/surface.js";

const LONGEST_CATEGORY = 200;

/** Why a typed category cannot be saved, if it cannot. */
export function useCategoryProblem(typed) {
  const { label } = useSurface();
  const tooLong = [...typed.trim()].length > LONGEST_CATEGORY;
  const unstorable = /^[\s\p{Cc}\p{Cf}]+$|\p{Cs}/u.test(typed.trim()) || typed.includes("\0");
  const problem = tooLong ? label("too_long", { count: LONGEST_CATEGORY }) : null;
  return useAnnounced(problem ?? (unstorable ? label("category_invalid") : null));
}

export function useDetails(row, { dismiss, changeDetails }) {
  const expiry = useRef(null);
  const firstDay = toDayInput(row.expires_at);
  const [category, setCategory] = useState(row.category ?? "");
  const [day, setDay] = useState(firstDay);
  const problem = useCategoryProblem(category);
  return {
    problem,
    category: { value: category, onChange: (event) => setCategory(event.target.value) },
    expiry: {
      ref: expiry,
      value: day,
      min: day === firstDay ? undefined : toDayInput(Date.now()),
      onChange: (event) => setDay(event.target.value),
    },
    clearExpiry() {
      setDay("");
      expiry.current.focus();
    },
    submit(event) {
      event.preventDefault();
      event.stopPropagation();
      if (problem) return;
      const name = category.trim() || (row.category ?? "");
      const expiresAt = day && day === firstDay ? parseDate(row.expires_at).toISOString() : endOfDay(day);
      const changes = {
        ...(name !== (row.category ?? "") && { category: name }),
        ...(day !== firstDay && { expires_at: expiresAt }),
      };
      dismiss();
      changeDetails(row.id, name, expiresAt, changes);
    },
  };
}
