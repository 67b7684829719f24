// An error while drawing a component stays in that component. React would otherwise unmount the host's page.
import { Component, createElement } from "react";
import { plainLabel } from "./labels.js";

function Fallback({ labels, isRow, retry }) {
  const notice = createElement(
    "div",
    { className: "mm-card mm-placeholder" },
    createElement("div", { className: "mm-placeholder-title", role: "alert" }, plainLabel(labels, "load_failed")),
    createElement("button", { className: "mm-button", type: "button", onClick: retry }, plainLabel(labels, "retry")),
  );
  return isRow
    ? createElement("div", { role: "row", tabIndex: 0 }, createElement("div", { role: "gridcell" }, notice))
    : createElement("div", { className: "mm-root", lang: labels.locale, dir: labels.direction, "data-state": "crashed" }, notice);
}

/** Draws its children again on Retry, or once `describe()` says that their data has changed. */
export class Boundary extends Component {
  state = { failed: false };

  static getDerivedStateFromError() {
    return { failed: true };
  }

  componentDidUpdate(props, state) {
    if (state.failed && this.state.failed && props.describe() !== this.props.describe()) this.retry();
  }

  retry = () => this.setState({ failed: false });

  render() {
    const { children, labels, isRow } = this.props;
    return this.state.failed ? createElement(Fallback, { labels, isRow, retry: this.retry }) : children;
  }
}
