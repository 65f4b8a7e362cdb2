/** What the demo's scenes are played with. */
import type { Client } from "../../client/client.js";
import { accepted } from "../answers.js";

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

/** The server's own clock. */
export interface SeedClock {
  now(): number;
  set(instant: number): void;
}

export const CAST = [
  "submitter",
  "reviewer",
  "second-reviewer",
  "third-reviewer",
  "senior-reviewer",
  "author",
  "second-author",
  "third-author",
  "annotator",
  "adjudicator",
  "lead",
  "reader",
] as const;

export type Role = "operator" | (typeof CAST)[number];
export type Cast = Record<Role, Client & { id: string }>;

/** Something that happens so long before the present. */
export interface Scene {
  ago: number;
  play: (now: number) => Promise<unknown>;
}

export async function judge(
  reviewer: Client,
  seat: { processId: string; nodeId: string },
  response: object,
  rationaleMd: string,
): Promise<void> {
  const { assignment } = await accepted(reviewer.claimSeat(seat));
  const citations = assignment.bundle?.materials
    .slice(0, 1)
    .map(({ resourceUri }) => ({ resourceUri, locator: "whole file" }));
  const input = { assignmentId: assignment.id, response, rationaleMd, citations };
  await accepted(reviewer.respondToAssignment({ input }));
}
