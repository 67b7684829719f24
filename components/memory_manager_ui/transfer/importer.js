// The import's steps. The file stays in the browser until the import is done, and is sent again for each step.
import { useEffect, useId, useRef, useState } from "react";
import { useProps, useSurface } from "../kit/surface.js";
import { useUpload } from "./upload.js";

const MOST_RADIOS = 12;
const MEGABYTE = 2 ** 20;

const known = (label, key, fallback) => (label.has(key) ? key : fallback);

function problemText(label, problem, maxBytes) {
  if (!problem?.reason) return "";
  const key = known(label, `import_problem_${problem.reason}`, "import_problem_failed");
  return label(key, { row: problem.row, form: problem.row ? "row" : "", size: Math.ceil(maxBytes / MEGABYTE) });
}

export function useImporter() {
  const { step = "choose", problem, maxBytes = 100 * MEGABYTE } = useProps();
  const { label, emit } = useSurface();
  const upload = useUpload();
  const [file, setFile] = useState(null);
  const [pasted, setPasted] = useState("");
  const [ownProblem, setOwnProblem] = useState(null);
  const [dragging, setDragging] = useState(false);
  const picker = useRef(null);

  useEffect(() => {
    if (step !== "done") return;
    setFile(null);
    setPasted("");
  }, [step]);

  function send(next, purpose) {
    setFile(next);
    upload.start(next, purpose);
  }

  async function offer(blob, name) {
    if (!blob) return;
    if (blob.size === 0 || blob.size > maxBytes) return setOwnProblem({ reason: blob.size ? "too_large" : "empty" });
    setOwnProblem(null);
    // A copy, so that what is imported is what was previewed even if the file changes meanwhile.
    const bytes = await blob.arrayBuffer().catch(() => null);
    if (bytes) send({ name, blob: new Blob([bytes]), answers: {} }, "preview");
    else setOwnProblem({ reason: "cannot_open" });
  }

  function cancel() {
    upload.stop();
    setFile(null);
    setOwnProblem(null);
    emit("cancel");
  }

  const answer = (option, value) =>
    file ? send({ ...file, answers: { ...file.answers, [option]: value } }, "preview") : cancel();
  const offerFile = (chosen) => offer(chosen, chosen?.name ?? "");
  return {
    step: upload.step || step || "choose",
    sent: upload.progress,
    fileName: file?.name,
    problem: problemText(label, ownProblem ?? problem, maxBytes),
    cancel,
    confirm: () => (file ? send(file, "import") : cancel()),
    answer,
    restoreDeleted: (wanted) => answer("restore_deleted", wanted),
    askEncoding: () => answer("encoding", "?"),
    openPicker: () => picker.current.click(),
    picker: {
      ref: picker,
      onChange({ target }) {
        offerFile(target.files[0]);
        target.value = "";
      },
    },
    dropZone: {
      "data-state": dragging ? "dragging" : "idle",
      onDragOver(event) {
        event.preventDefault();
        setDragging(true);
      },
      onDragLeave: () => setDragging(false),
      onDrop(event) {
        event.preventDefault();
        setDragging(false);
        offerFile(event.dataTransfer.files[0]);
      },
    },
    paste: { value: pasted, onChange: ({ target }) => setPasted(target.value) },
    previewPasted: () => offer(new Blob([pasted.trim() && pasted]), ""),
  };
}

/** Nothing is chosen at first: a default would be the silent guess that the question avoids. */
export function useQuestion(answer) {
  const { option, choices = [] } = useProps().question ?? {};
  const { label } = useSurface();
  const name = useId();
  // "*" is offered when the names may be topics and not people.
  const offersAll = option === "person" && choices.some(({ value }) => value === "*");
  const nameOf = (value) => {
    if (offersAll && value === "*") return label("import_every_name");
    if (option === "date_order") return label(`import_order_${value}`);
    if (option === "column" && /^\d+$/.test(value)) return label("import_column", { count: Number(value) });
    return value || label("import_nobody");
  };
  return {
    name,
    title: label(offersAll ? "import_ask_name" : `import_ask_${option}`),
    asSelect: choices.length > MOST_RADIOS,
    choices: choices.map(({ value, example }, index) => ({
      key: String(index),
      name: nameOf(value),
      example: option === "date_order" ? label("date", { date: example.slice(0, 10) }) : example,
    })),
    submit(event) {
      event.preventDefault();
      answer(option, choices[new FormData(event.currentTarget).get(name)].value);
    },
  };
}

export function useReport() {
  const report = useProps().report ?? {};
  const { shape, restored = 0, restorable, rows = [], skipped = [], warnings = [], encoding, batch_id: batchId } = report;
  const added = (report.added ?? 0) + restored;
  const { label } = useSurface();
  return {
    added,
    restored,
    restorable,
    batchId,
    encoding,
    shape: label(known(label, `import_shape_${shape?.replaceAll("-", "_")}`, "import_shape_json")),
    unlisted: added - rows.length,
    warnings: warnings.map((kind) => ({
      key: kind,
      text: label(`import_warning_${kind}`, { encoding, names: report.left_out }),
    })),
    rows: rows.map((row, key) => ({
      key,
      text: row.text,
      facts: [
        row.restored && label("import_was_deleted"),
        row.category,
        row.source,
        row.learned_at && label("date", { date: row.learned_at }),
        row.expires_at && label("expires", { date: row.expires_at }),
      ]
        .filter(Boolean)
        .map((text, index) => ({ key: index, text })),
    })),
    skipped: skipped.map(({ reason, detail = "", count, rows: examples = [] }) => ({
      key: reason + detail,
      count,
      why: detail || label(`import_skipped_${reason}`),
      unlisted: count - examples.length,
      rows: examples.map(({ row, text }, key) => ({ key, row, text })),
    })),
  };
}

export const pastImports = (imports) =>
  (imports ?? []).map(({ batch_id: key, at, count }) => ({ key, at, count }));
