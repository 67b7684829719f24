import { useId, useState } from "react";
import { useProps, useSurface } from "../kit/surface.js";

const FORMATS = ["json", "csv", "markdown"];

export function useExporter() {
  const { step } = useProps();
  const { label, emit } = useSurface();
  const [chosen, choose] = useState(FORMATS[0]);
  const name = useId();
  return {
    formats: FORMATS.map((key) => ({
      key,
      name: label(`export_${key}`),
      description: label(`export_${key}_description`),
      input: { name, checked: key === chosen, onChange: () => choose(key) },
    })),
    download: () => step !== "preparing" && emit("export", chosen),
  };
}
