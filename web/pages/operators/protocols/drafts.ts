/** Unpublished protocols. Each has its own place in the browser, so starting one never loses another. */
import { useState } from "react";
import { useLocation } from "wouter";
import { keep, randomKey, recall, useStorageKey } from "../state";

export interface Draft {
  text: string;
  slug: string;
  title: string;
  /** What it was made from, in words. */
  origin: string;
}

export const draftName = (id: string): string => `protocol.${id}`;

export const asText = (document: unknown): string => JSON.stringify(document, null, 2);

/** Gives a function that stores a new draft and opens it. */
export function useNewDraft(): (draft: Draft) => void {
  const prefix = useStorageKey(draftName(""));
  const [, navigate] = useLocation();
  return (draft) => {
    const id = randomKey();
    if (keep(localStorage, prefix + id, draft)) navigate(`/protocols/drafts/${id}`);
  };
}

export function useDrafts(): (Draft & { id: string })[] {
  const prefix = useStorageKey(draftName(""));
  const [drafts] = useState(() =>
    Object.keys(localStorage)
      .filter((key) => key.startsWith(prefix))
      .map((key) => ({ ...recall<Draft>(localStorage, key)!, id: key.slice(prefix.length) })),
  );
  return drafts;
}
