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
import { announce } from "./announcer.js";
import { createFocusKeeper } from "./focus.js";
import { createLabeller, mergeLabels } from "./labels.js";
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
  useLayoutEffect(() => root.current.querySelector(":scope > [data-mm-live]")?.replaceChildren(), [person]);

  let content = createElement(
    SurfaceContext,
    { value: surface },
    createElement(
      PropsContext,
      { value: { ...props, slots } },
      createElement(Fragment, { key: person }, body),
    ),
  );
  if (props.part === "item" && !list) {
    content = createElement(
      "ul",
      { className: "mm-card mm-list", role: "list" },
      createElement("li", null, content),
    );
  }
  return createElement(
    list ? "li" : "div",
    {
      ...Object.fromEntries(Object.entries(props).filter(([name]) => ROOT_ATTRIBUTE.test(name))),
      ref: root,
      className: [!list && "mm-root", className].filter(Boolean).join(" "),
      lang: labels.locale,
      dir: labels.direction,
      tabIndex: list ? undefined : -1,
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

export const Surface = ({ labels, ...props }) =>
  createElement(LabelsProvider, { labels }, createElement(Root, props));
