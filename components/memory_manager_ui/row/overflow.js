// Whether clamped text really overflows, so that "More" appears only when there is more.
import { useEffect, useRef, useState } from "react";

const measurers = new WeakMap();
let observer;

export function useClamp(text) {
  const ref = useRef(null);
  const [overflows, setOverflows] = useState(false);
  // A recycled row shows another text, which starts clamped.
  const [expandedText, setExpandedText] = useState(null);
  const expanded = expandedText === text;

  useEffect(() => {
    if (expanded) return;
    const element = ref.current;
    observer ??= new ResizeObserver((entries) => entries.forEach(({ target }) => measurers.get(target)()));
    measurers.set(element, () => setOverflows(element.scrollHeight > element.clientHeight + 2));
    observer.observe(element);
    return () => observer.unobserve(element);
  }, [text, expanded]);

  const toggle = () => setExpandedText(expanded ? null : text);
  return { ref, expanded, expandable: overflows || expanded, toggle };
}
