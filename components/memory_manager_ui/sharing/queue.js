// The requests that wait for a person, and the step that some approvals need.
import { useState } from "react";
import { useProps, useSurface } from "../kit/surface.js";
import { excerpt, sourceOf } from "../row/memory.js";
import { awaiting, useOutcome } from "./actions.js";
import { choiceFor, countOf, otherReaders, reachOf, useIsWide, withMe } from "./audiences.js";
import { useDisclosed } from "./picker.js";

const approvalLabel = (kind) => (kind === "adopt" ? "share_adopt" : "share_approve");

export function useQueue() {
  const { label, can, emit } = useSurface();
  const props = useProps();
  const requests = props.requests ?? [];
  const [openId, setOpenId] = useState(null);
  const expect = useOutcome(props);
  const waiting = requests.filter((request) => request.can_decide ?? true).length;

  function settle(id, event, outcome, ...args) {
    expect((now) => !(now.requests ?? []).some((other) => other.id === id) && label(outcome));
    setOpenId(null);
    emit(event, id, ...args);
  }

  function entry(request) {
    const { id, kind, memory: row, requester, by_you: byYou } = request;
    const proposed = kind === "widen" ? (choiceFor(withMe(props.audiences), request) ?? request) : null;
    const decides = request.can_decide ?? true;
    const { label: sourceName, url } = sourceOf(row);
    const needsStep = kind === "widen" || (kind !== "retract" && Boolean(sourceName || url));
    const approve = (keepSource, keepCategory = true) => settle(id, keepCategory ? "approve" : "approveWithoutCategory", "share_approved", keepSource);
    const losers = decides && (kind === "retract" || kind === "adopt") ? otherReaders(row, withMe(props.audiences)) : 0;
    const own = byYou && kind !== "widen";
    const buttons = [
      decides && can.approve && { key: "approve", label: approvalLabel(kind), opens: needsStep ? "dialog" : undefined, press: () => (needsStep ? setOpenId(id) : approve(true)) },
      decides && !own && can.decline && { key: "decline", label: kind === "adopt" ? "share_retract" : "share_decline", press: () => settle(id, "decline", kind === "adopt" ? "share_retracted" : "share_declined") },
      own && can.withdraw && { key: "withdraw", label: "share_withdraw", press: () => settle(id, "withdraw", "share_withdrawn") },
    ];
    const form = own ? "you" : requester ? "named" : "other";
    const ask = label(`share_request_${kind}`, { form, name: requester, audience: proposed && reachOf(proposed, label) });
    return {
      key: id,
      kind,
      row,
      text: row.text,
      name: excerpt(row.text),
      ask,
      tone: decides ? "attention" : "neutral",
      // One fact can have several requests.
      subject: label("about", { action: ask, text: excerpt(row.text) }),
      when: request.at ? label("date", { date: request.at }) : "",
      waiting: decides ? "" : label(awaiting(request, row)),
      loss: losers ? label("share_request_loss", { count: losers }) : "",
      buttons: buttons.filter(Boolean),
      proposed,
      isOpen: decides && openId === id,
      approve,
      close: () => setOpenId(null),
    };
  }

  return { entries: requests.map(entry), waiting };
}

export function useApproval(entry) {
  const { label, can } = useSurface();
  const disclosed = useDisclosed(entry.row, can.approveWithoutCategory);
  const isWide = useIsWide();
  const { proposed } = entry;
  const count = proposed && (proposed.readers || proposed.reader_count != null) ? countOf(proposed) : null;
  return {
    disclosed,
    warning: proposed && isWide(proposed) ? label("share_wide", { count }) : "",
    confirm: count === null ? label(approvalLabel(entry.kind)) : label("share_with_readers", { count }),
    approve: () => entry.approve(disclosed.keepSource, disclosed.keepCategory),
  };
}
