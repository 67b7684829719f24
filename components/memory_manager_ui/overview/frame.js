// What the views of one agent's memory share.
import { useRowConfirmation } from "../kit/changes.js";
import { useProps, useSurface } from "../kit/surface.js";
import { allows } from "../row/memory.js";

/** The choice of agent is drawn once there are `fewestAgents`. */
export function useAgentView(rows, fewestAgents) {
  const { agents = [], agent, headingLevel = 2, showHeading = true, actionError } = useProps();
  const { can, emit, label } = useSurface();
  const confirmChanged = useRowConfirmation(rows, actionError);
  return {
    hasTitle: showHeading,
    level: headingLevel,
    sublevel: showHeading ? headingLevel + 1 : headingLevel,
    agents: can.agentChange && agents.length >= fewestAgents ? agents.map((key) => ({ key })) : [],
    agentSelect: { value: agent ?? "", onChange: ({ target }) => emit("agentChange", target.value) },
    canOpen: (row) => Boolean(can.openToAgents && row.agent) && allows(row, "edit"),
    openToAgents({ id, text }) {
      confirmChanged(id, label("overview_opened", { text }));
      emit("openToAgents", id);
    },
  };
}
