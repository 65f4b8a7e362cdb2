/** A draft belongs to a reviewer and a node, not to one claim, so it outlives an expiry. */
import { useState } from "react";
import { toast } from "../../components/toast";
import type { CitationInput, OwnAssignmentFragment, RespondInput } from "../../generated/graphql";

const PREFIX = "empanel.draft.";
const KEPT_MS = 14 * 24 * 3600_000;

export interface Draft {
  response: unknown;
  rationaleMd: string;
  /** In percent, as typed. */
  confidence: string;
  provider: string;
  model: string;
  citations: CitationInput[];
}

const BLANK: Draft = {
  response: undefined,
  rationaleMd: "",
  confidence: "",
  provider: "",
  model: "",
  citations: [],
};

const keyOf = ({ reviewer, processId, nodeId }: OwnAssignmentFragment) =>
  `${PREFIX}${reviewer?.id}.${processId}.${nodeId}`;

const read = (key: string): (Draft & { savedAt: number }) | null =>
  JSON.parse(localStorage.getItem(key) ?? "null");

export const storedDraft = (assignment: OwnAssignmentFragment): Draft | null =>
  read(keyOf(assignment));

export function discardDraft(assignment: OwnAssignmentFragment): void {
  localStorage.removeItem(keyOf(assignment));
}

export function discardOldDrafts(): void {
  for (const key of Object.keys(localStorage).filter((name) => name.startsWith(PREFIX))) {
    if (Date.now() - (read(key)?.savedAt ?? 0) > KEPT_MS) localStorage.removeItem(key);
  }
}

export type Edit = (changes: Partial<Draft>) => void;

export function useDraft(assignment: OwnAssignmentFragment): [Draft, Edit] {
  const [draft, setDraft] = useState(() => storedDraft(assignment) ?? BLANK);
  function edit(changes: Partial<Draft>) {
    const next = { ...draft, ...changes };
    setDraft(next);
    try {
      localStorage.setItem(keyOf(assignment), JSON.stringify({ ...next, savedAt: Date.now() }));
    } catch {
      toast("The browser's storage is full, so this draft will not survive a reload.");
    }
  }
  return [draft, edit];
}

export function inputOf(assignmentId: string, draft: Draft): RespondInput {
  const { response = {}, rationaleMd, confidence, provider, model, citations } = draft;
  return {
    assignmentId,
    response,
    citations,
    rationaleMd: rationaleMd || null,
    confidence: confidence ? Number(confidence) / 100 : null,
    assistance: provider || model ? { provider, model } : null,
  };
}

/** A refusal stops being shown once the value that it is about has been changed. */
export function changedAt(pointer: string, before: RespondInput, after: RespondInput): boolean {
  const keys = pointer
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
  const at = (input: unknown) =>
    JSON.stringify(keys.reduce((value, key) => Object(value)[key], input));
  return at(before) !== at(after);
}
