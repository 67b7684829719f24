// Tells a bound state which of its components are on the page.
import { useEffect, useRef } from "react";

const groups = new Map();

function groupOf(state) {
  if (!groups.has(state)) groups.set(state, { mounts: new Set(), latest: null, queued: false });
  return groups.get(state);
}

// A page of fifty replies mounts fifty drawers at once. They make one report.
function report(group, props) {
  group.latest = props;
  if (group.queued) return;
  group.queued = true;
  queueMicrotask(() => {
    group.queued = false;
    const subjects = new Set([...group.mounts].map((mount) => mount.subject));
    group.latest.onAttach([...subjects], group.latest.resetKey, group.latest.whereabouts);
  });
}

export function MemoryAttachment(props) {
  const { state, subject, socket, drift } = props;
  const latest = useRef(props);
  latest.current = props;

  // `socket` is empty until the first connection, and new after each reconnection.
  useEffect(() => {
    if (!socket) return undefined;
    const group = groupOf(state);
    const mount = { subject: String(subject ?? "") };
    group.mounts.add(mount);
    report(group, latest.current);
    return () => {
      group.mounts.delete(mount);
      report(group, latest.current);
    };
  }, [state, subject, socket]);

  useEffect(() => {
    if (drift) report(groupOf(state), latest.current);
  }, [state, drift]);

  return null;
}
