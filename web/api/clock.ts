/** The server's time, since a hold lapses by its clock and the browser's may be wrong. */
import { useSyncExternalStore } from "react";
import { createStore } from "./store";

const skew = createStore(0);

export const setServerTime = (now: string): void => skew.set(Date.parse(now) - Date.now());

function everySecond(listener: () => void) {
  const timer = setInterval(listener, 1000);
  return () => clearInterval(timer);
}

export function useNow(): number {
  const offset = skew.useValue();
  return useSyncExternalStore(everySecond, () => Math.ceil((Date.now() + offset) / 1000) * 1000);
}
