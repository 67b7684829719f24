// The draft of a memory's category and expiry.
import { useRef, useState } from "react";
import { endOfDay, parseDate, toDayInput } from "../kit/dates.js";

export function useDetails(row, { dismiss, changeDetails }) {
  const expiry = useRef(null);
  const firstDay = toDayInput(row.expires_at);
  const [category, setCategory] = useState(row.category ?? "");
  const [day, setDay] = useState(firstDay);
  return {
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
      const expiresAt = day && day === firstDay ? parseDate(row.expires_at).toISOString() : endOfDay(day);
      dismiss();
      changeDetails(row.id, category.trim() || (row.category ?? ""), expiresAt);
    },
  };
}
