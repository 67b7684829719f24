// The root of every component. It hands labels, props, events and slots to the Python markup inside.
import {
  Fragment,
  createContext,
  createElement,
  useContext,
  useImperativeHandle,
  useLayoutEffect,
  useMemo,
  useRef,
  useSyncExternalStore,
} from "react";
import { announce, hush, optOutOfHostsRegion } from "./announcer.js";
import { Boundary } from "./boundary.js";
import { createFocusKeeper } from "./focus.js";
import { listenForListKeys } from "./grid.js";
import { createLabeller, mergeLabels } from "./labels.js";
import { nameRows } from "./row-names.js";
import { useLatest, useStable } from "./stable.js";

const LabelsContext = createContext(null);
const SurfaceContext = createContext(null);
const PropsContext = createContext(null);
const ROOT_ATTRIBUTE = /^(id|style|data-.*|aria-.*)$/;
const EVENT = /^on[A-Z]/;

const eventName = (prop) => prop[2].toLowerCase() + prop.slice(3);
export const eventProp = (name) => `on${name[0].toUpperCase()}${name.slice(1)}`;
const neverChanges = () => () => {};

export function LabelsProvider({ labels, children }) {
  const outer = useContext(LabelsContext);
  const inner = useStable(labels);
  const merged = useMemo(() => mergeLabels(outer, inner), [outer, inner]);
  return createElement(LabelsContext, { value: merged }, children);
}

/** `{label, emit, can, announce, focus}` of the nearest surface. Its identity outlives changes of data. */
export function useSurface() {
  const surface = useContext(SurfaceContext);
  if (!surface) throw new Error("This part must be rendered inside a memory_manager_ui component.");
  return surface;
}

/** The nearest surface's props, in camel case. */
export const useProps = () => useContext(PropsContext);

export const Message = ({ name, values }) => useSurface().label(name, values);

export function Slot({ name, row }) {
  const { slots, rowSlots } = useProps();
  // Keyed, so that the state of a host's control stays with its memory when a row is recycled.
  return row ? createElement(Fragment, { key: row.id }, rowSlots?.[name]?.(row)) : (slots[name] ?? null);
}

function useSurfaceValue(props, labels, root, list) {
  const inBrowser = useSyncExternalStore(
    neverChanges,
    () => true,
    () => false,
  );
  const latest = useLatest(props);
  const wired = Object.keys(props).filter((prop) => EVENT.test(prop) && props[prop]);
  const focus = useMemo(() => list?.focus ?? createFocusKeeper(), [list?.focus]);
  useLayoutEffect(() => (list ? undefined : focus.watch(root.current)), [focus]);
  useLayoutEffect(() => (list ? undefined : nameRows(root.current)), [focus]);
  useLayoutEffect(listenForListKeys, []);
  useLayoutEffect(() => optOutOfHostsRegion(root.current), []);
  return useMemo(
    () => ({
      label: createLabeller(labels, inBrowser),
      can: Object.fromEntries(wired.map((prop) => [eventName(prop), true])),
      emit: (name, ...args) => void latest.current[eventProp(name)]?.(...args),
      announce: list?.announce ?? ((text) => announce(root.current, text)),
      focus,
      isList: props.part === "list",
    }),
    [labels, inBrowser, wired.join(), focus, list],
  );
}

function Root({ children, className, ref, slotNames = [], resetKey, ...props }) {
  const root = useRef(null);
  useImperativeHandle(ref, () => root.current, []);
  const labels = useContext(LabelsContext);
  const outer = useContext(SurfaceContext);
  const list = props.part === "item" && outer?.isList ? outer : null;
  const surface = useSurfaceValue(props, labels, root, list);
  const [body, ...filled] = [].concat(children);
  const slots = Object.fromEntries(slotNames.map((name, index) => [name, filled[index]]));
  // A new key discards every draft, dialog and timer that belonged to the previous person.
  const person = `${resetKey ?? ""}/${props.status === "signed_out"}`;
  useLayoutEffect(() => hush(root.current), [person]);

  let content = createElement(
    SurfaceContext,
    { value: surface },
    createElement(
      PropsContext,
      { value: { ...props, slots } },
      createElement(Fragment, { key: person }, body),
    ),
  );
  if (list) {
    content = createElement("div", { role: "gridcell" }, content);
  } else if (props.part === "item") {
    content = createElement(
      "ul",
      { className: "mm-card mm-list", role: "list" },
      createElement("li", { tabIndex: -1 }, content),
    );
  }
  return createElement(
    "div",
    {
      ...Object.fromEntries(Object.entries(props).filter(([name]) => ROOT_ATTRIBUTE.test(name))),
      ref: root,
      className: [list ? "mm-grid-row" : "mm-root", className].filter(Boolean).join(" "),
      lang: labels.locale,
      dir: labels.direction,
      role: list ? "row" : undefined,
      tabIndex: list ? 0 : -1,
      "data-mm-part": props.part,
      "data-mm-theme": props.theme,
      // Or selecting text inside rx.drawer drags the drawer.
      "data-vaul-no-drag": "",
    },
    content,
    !list &&
      createElement("div", { className: "mm-visually-hidden", "aria-live": "polite", "data-mm-live": "" }),
  );
}

function GuardedRoot(props) {
  const labels = useContext(LabelsContext);
  const isRow = useContext(SurfaceContext)?.isList && props.part === "item";
  const describe = () => JSON.stringify([labels, { ...props, children: null, ref: null }]);
  return createElement(Boundary, { labels, isRow, describe }, createElement(Root, props));
}

export const Surface = ({ labels, ...props }) =>
  createElement(LabelsProvider, { labels }, createElement(GuardedRoot, props));
