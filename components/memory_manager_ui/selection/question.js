// The one thing that a question about many memories may need typed or chosen.
import { useState } from "react";
import { useCategoryProblem } from "../row/details.js";

const FORMATS = ["json", "csv", "markdown"].map((key) => ({ key, label: `export_${key}` }));

export function useAnswer({ action, confirm }) {
  const [value, setValue] = useState(action === "export" ? FORMATS[0].key : "");
  const problem = useCategoryProblem(value);
  const isBlank = action === "categorize" && !value.trim();
  return {
    formats: FORMATS,
    problem,
    isBlank,
    input: { value, "data-mm-focus": "", onChange: (event) => setValue(event.target.value) },
    submit(event) {
      event.preventDefault();
      event.stopPropagation();
      if (!isBlank && !problem) confirm(value.trim());
    },
  };
}
