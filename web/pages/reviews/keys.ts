import { useEffect, useEffectEvent } from "react";

export const COMMAND = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

/** Keys pressed anywhere on the page, unless a dialog has them. */
export function useKeys(onKey: (event: KeyboardEvent) => void): void {
  const pressed = useEffectEvent(onKey);
  useEffect(() => {
    const listener = (event: KeyboardEvent) => {
      if (!event.repeat && !document.querySelector("dialog[open]")) pressed(event);
    };
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
}

/** A key with no modifier, and not typed into a field. */
export const isBare = ({ target, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean =>
  !(ctrlKey || metaKey || altKey) &&
  !(
    target instanceof Element &&
    target.matches("textarea, select, input:not([type=radio], [type=checkbox])")
  );
