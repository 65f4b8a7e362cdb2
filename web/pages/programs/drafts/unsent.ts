/** Raw ticket text is never written to the browser's storage. It outlives a page here, in memory. */
import { useState } from "react";
import type { DraftForm } from "./draft";

const unsent = new Map<string, DraftForm>();

addEventListener("beforeunload", (event) => {
  if (unsent.size > 0) event.preventDefault();
});

export function useUnsent(key: string, blank: DraftForm) {
  const [edited, setEdited] = useState(unsent.get(key));
  return {
    // Until it is edited, it follows the record: the first read may have come from the cache.
    form: edited ?? blank,

    change: (changes: Partial<DraftForm>) => {
      const next = { ...(unsent.get(key) ?? blank), ...changes };
      unsent.set(key, next);
      setEdited(next);
    },
    forget: () => {
      unsent.delete(key);
      setEdited(undefined);
    },
  };
}
