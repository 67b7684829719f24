// Each keystroke of a search brings a page of other memories. Changing the text of the rows on show costs the
// browser far less than building as many new ones.
import { useRef } from "react";
import { useLatest } from "../kit/stable.js";

/**
 * Returns a function, to call once a render, from the ids to draw to a Map of their React keys.
 * An id keeps its key, except when the query changed under someone who is in the search field: then no row
 * holds focus, and those that `isPlain` hand their keys on in order.
 */
export function useRecycling() {
  const drawn = { query: undefined, places: new Map() };
  const previous = useLatest(drawn);
  const issued = useRef(0);
  return (ids, query, isPlain) => {
    const before = previous.current;
    const searching =
      before.places.size > 0 && before.query !== query && document.activeElement?.matches(".mm-search input");
    const recycles = (id) => searching && isPlain(id);
    const free = [...before.places].filter(([id]) => recycles(id)).map(([, place]) => place);
    const placeOf = (id) => (recycles(id) ? free.shift() : before.places.get(id)) ?? issued.current++;
    drawn.places = new Map(ids.map((id) => [id, placeOf(id)]));
    drawn.query = query;
    return drawn.places;
  };
}
