// One earlier answer, or why its words cannot be shown.
import { useProps, useSurface } from "../kit/surface.js";
import { momentOf, sidesOf } from "./turn.js";

export function usePastAnswer() {
  const { turn: given, answerLabel, reason } = useProps();
  const { label } = useSurface();
  const turn = given ?? {};
  const sides = sidesOf(turn, label);
  const why = label.has(`answer_${reason}`) ? reason : "gone";
  const isKnown = sides.length > 0 || Boolean(turn.at || answerLabel);
  return {
    title: answerLabel || turn.conversation_name,
    moment: momentOf(turn, label),
    sides,
    missing: turn.answer?.text ? "" : label(`answer_${isKnown ? why : "unknown"}`),
  };
}
