// What a person may do to one shared fact, and the step that each action opens.
import { createContext, createElement, useContext, useEffect, useRef, useState } from "react";
import { eventProp, useProps, useSurface } from "../kit/surface.js";
import { allows, excerpt, isShared } from "../row/memory.js";
import { choiceFor, keyOf, otherReaders, reachOf, withMe } from "./audiences.js";
import { useSourceChoice } from "./picker.js";

const SharingContext = createContext(null);

/** The directory, the open requests, the news, the events and the one open step, for every row inside. */
export function SharingProvider({ children, ...props }) {
  const [step, setStep] = useState(null);
  // Here, since the panel's list of news is not drawn under its other views.
  const heard = useRef(null);
  const sharing = {
    audiences: withMe(props.audiences),
    requests: props.requests ?? [],
    news: props.news ?? [],
    ready: (props.status ?? "ready") === "ready",
    heard,
    actionError: props.actionError,
    can: (event) => Boolean(props[eventProp(event)]),
    emit: (event, ...args) => void props[eventProp(event)]?.(...args),
    step,
    setStep,
  };
  return createElement(SharingContext, { value: sharing }, children);
}

export const SurfaceSharing = ({ children }) => createElement(SharingProvider, useProps(), children);

export const useSharing = () => useContext(SharingContext);

/** Returns `expect(isDone)`. Once a later `subject` is done, what `isDone` returns is announced. */
export function useOutcome(subject) {
  const { announce } = useSurface();
  const awaited = useRef(null);
  useEffect(() => {
    if (subject.actionError) awaited.current = null;
  }, [subject.actionError]);
  useEffect(() => {
    const outcome = awaited.current?.(subject);
    if (!outcome) return;
    awaited.current = null;
    announce(outcome);
  });
  return (isDone) => void (awaited.current = isDone);
}

/** The label's key for whom one's own request waits. */
export const awaiting = (request, row) =>
  request.can_decide ? "share_waiting_you" : row.owner_left ? "share_waiting_moderator" : "share_waiting";

/** The entry in a private row's menu, or null. */
export function useShareEntry(row) {
  const { audiences, can, setStep } = useSharing();
  const offered = !isShared(row) && audiences.length > 1 && can("changeScope") && allows(row, "set_audience");
  return offered ? { open: () => setStep({ id: row.id, kind: "scope" }) } : null;
}

/** With `sharedOnly`, a private row gets no buttons, only the step that its menu opens. */
export function useFactActions(row, sharedOnly, onRetract) {
  const { label } = useSurface();
  const { audiences, requests, actionError, can, emit, step, setStep } = useSharing();
  const { id } = row;
  const asked = (kind) => requests.find((request) => request.by_you && request.kind === kind && request.memory?.id === id);
  const [claim, retraction] = [asked("claim"), asked("retract")];
  const expect = useOutcome({ row, claim, retraction, actionError });
  const offers = (event, action) => can(event) && allows(row, action);
  const owned = row.owned ?? !isShared(row);
  const mayOpen = {
    transfer: owned && isShared(row) && offers("transfer", "transfer"),
    scope: owned && audiences.length > 1 && offers("changeScope", "set_audience"),
    retract: owned && offers("retract", "retract"),
  };
  const losers = otherReaders(row, audiences);
  const open = step?.id === id && mayOpen[step.kind] ? step.kind : null;
  // A step that lost its row, or its right, must not come back with it.
  useEffect(() => (open ? () => setStep((now) => (now === step ? null : now)) : undefined), [open]);

  function requestButton(key, event, action, pending) {
    if (owned) return null;
    // In a leaver's window a claim needs nobody's answer, so an earlier one is not left waiting.
    if (pending && !(key === "claim" && row.leaves_at)) {
      const withdraw = () => {
        expect((now) => !now[key] && label("share_withdrawn"));
        emit("withdraw", pending.id);
      };
      return can("withdraw") && { key, label: `share_withdraw_${key}`, press: withdraw };
    }
    const ask = () => {
      expect((now) => (now.row.owned ? label("share_now_yours") : !pending && now[key] && label("share_asked")));
      emit(event, id);
    };
    return offers(event, action) && { key, label: `share_ask_${key}`, press: ask };
  }

  function retract() {
    setStep(null);
    onRetract?.(row);
    emit("retract", id);
  }

  const buttons = [
    mayOpen.transfer && { key: "transfer", label: "share_transfer", press: () => setStep({ id, kind: "transfer" }), opens: "dialog" },
    mayOpen.scope && { key: "scope", label: "share_change_scope", press: () => setStep({ id, kind: "scope" }), opens: "dialog" },
    mayOpen.retract && { key: "retract", label: "share_retract", ...(losers ? { press: () => setStep({ id, kind: "retract" }), opens: "dialog" } : { press: retract }) },
    requestButton("claim", "claim", "claim", claim),
    requestButton("retraction", "requestRetract", "request_retract", retraction),
  ];
  const hidden = (sharedOnly && !isShared(row)) || row.deleted_at || row.superseded_at;
  const unanswered = retraction ?? (row.leaves_at ? null : claim);
  return {
    name: excerpt(row.text),
    text: row.text,
    audiences,
    buttons: hidden ? [] : buttons.filter(Boolean),
    waiting: !hidden && unanswered ? label(awaiting(unanswered, row)) : "",
    submit: label(isShared(row) ? "share_change_scope" : "share_share"),
    open,
    close: () => setStep(null),
    losers,
    retract,
    categoryOptional: can("changeScopeWithoutCategory"),
    changeScope(audience, team, keepSource, keepCategory) {
      const wanted = keyOf({ audience, team });
      expect((now) => keyOf(now.row) === wanted && label("share_scope_changed", { audience: reachOf(now.row, label) }));
      setStep(null);
      emit(keepCategory ? "changeScope" : "changeScopeWithoutCategory", id, audience, team, keepSource);
    },
    transfer(to, keepSource) {
      expect((now) => !now.row.owned && label("share_transferred", { name: to.name }));
      setStep(null);
      emit("transfer", id, to.user, keepSource);
    },
  };
}

export function useTransferForm(row, audiences, onSubmit) {
  const [user, setUser] = useState("");
  const source = useSourceChoice(row);
  const me = audiences[0].readers?.[0]?.user;
  const people = (choiceFor(audiences, row)?.readers ?? []).filter((reader) => reader.user !== me);
  const chosen = people.find((person) => person.user === user);
  const lastCalled = new Map(people.map((person) => [person.name, person]));
  const repeated = new Set(people.filter((person) => lastCalled.get(person.name) !== person).map((person) => person.name));
  return {
    people: people.map(({ user, name }) => ({ key: user, name: repeated.has(name) ? `${name} (${user})` : name })),
    source,
    select: { value: chosen ? user : "", required: true, onChange: (event) => setUser(event.target.value) },
    submit(event) {
      event.preventDefault();
      if (chosen) onSubmit(chosen, source?.keep ?? true);
    },
  };
}

/** What the main panel says above its list: a refusal, and how many requests need this person. */
export function usePanelNotices() {
  const { requests, actionError, emit } = useSharing();
  return { waiting: requests.filter((request) => request.can_decide).length, actionError, dismiss: () => emit("dismissError") };
}
