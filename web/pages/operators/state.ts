/** State that outlives a reload: in the address, or in the browser's storage. */
import { useEffect, useState } from "react";
import { useSearchParams } from "wouter";
import { toast } from "../../components/toast";
import { useViewer } from "../../shell/viewer";

/** One parameter of the address. It is empty when it is absent. */
export function useParameter(name: string): [string, (value: string) => void] {
  const [search, setSearch] = useSearchParams();
  function set(value: string) {
    const next = new URLSearchParams(location.search);
    if (value) next.set(name, value);
    else next.delete(name);
    setSearch(next, { replace: true });
  }
  return [search.get(name) ?? "", set];
}

export function keep(storage: Storage, key: string, value: unknown): boolean {
  try {
    storage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    toast("The browser's storage is full, so this work will not survive a reload.");
    return false;
  }
}

export const recall = <Value>(storage: Storage, key: string): Value | null =>
  JSON.parse(storage.getItem(key) ?? "null");

/** People can share a browser. */
export const useStorageKey = (name: string): string => `empanel.${useViewer().id}.${name}`;

export type Edit<Value> = (changes: Partial<Value> | ((last: Value) => Partial<Value>)) => void;

/** Gives the value, a way to change its fields, and a way to stop keeping it. */
export function useKept<Value extends object>(
  storage: Storage,
  name: string,
  blank: () => Value,
): [Value, Edit<Value>, () => void] {
  const key = useStorageKey(name);
  const [first] = useState(() => ({ ...blank(), ...recall<Value>(storage, key) }));
  const [value, setValue] = useState<Value>(first);
  useEffect(() => {
    if (value !== first) keep(storage, key, value);
  }, [storage, key, value, first]);
  const edit: Edit<Value> = (changes) =>
    setValue((last) => ({ ...last, ...(typeof changes === "function" ? changes(last) : changes) }));
  return [value, edit, () => storage.removeItem(key)];
}

/** `crypto.randomUUID` is missing on a plain HTTP address. */
export const randomKey = (): string =>
  Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(36)).join("");
