/** Fills an empty server with samples, through the public API alone. */
import { createClient } from "../../client/client.js";
import { accepted, found } from "../answers.js";
import { PROGRAM, programScenes } from "./program.js";
import { reviewScenes } from "./reviews.js";
import { CAST, type Cast, DAY, type Role, type SeedClock } from "./stage.js";

export const HISTORY_MS = 18 * DAY;

export type Tokens = Record<Role, string>;

/**
 * Given the server's clock, it moves that forward by `HISTORY_MS` as the samples are made.
 * Otherwise they all date from now, and none has yet stalled or run out of time.
 */
export async function seedDemo(
  url: string,
  operatorToken: string,
  clock?: SeedClock,
): Promise<Tokens> {
  const operator = createClient({ url, token: operatorToken });
  const { id } = await found(operator.me(), "user", "operator");
  const tokens = { operator: operatorToken } as Tokens;
  const cast = { operator: { ...operator, id } } as Cast;
  for (const handle of CAST) {
    const { user, token } = await accepted(operator.createUser({ input: { handle } }));
    tokens[handle] = token;
    cast[handle] = { ...createClient({ url, token }), id: user.id };
  }

  const [newest] = (await operator.tokens({ first: 1 })).nodes;
  const start = clock?.now() ?? Date.parse(newest?.createdAt ?? "");
  const scenes = [...(await reviewScenes(cast)), ...(await programScenes(cast))];
  for (const { ago, play } of scenes.toSorted((a, b) => b.ago - a.ago)) {
    clock?.set(Math.max(clock.now(), start + HISTORY_MS - ago));
    // A filter by status first steps every process whose deadline has passed.
    await operator.reviewProcesses({ status: "QUEUED", first: 1 });
    await play(clock?.now() ?? start);
  }
  clock?.set(start + HISTORY_MS);
  return tokens;
}

const HOMES = {
  operator: "/processes",
  reviewer: "/reviews",
  "senior-reviewer": "/reviews",
  author: `/programs/${PROGRAM}/submit`,
  annotator: "/reviews",
  adjudicator: "/reviews",
  lead: `/programs/${PROGRAM}`,
  reader: `/programs/${PROGRAM}`,
} satisfies Partial<Record<Role, string>>;

export const signInLinks = (url: string, tokens: Tokens): Record<string, string> =>
  Object.fromEntries(
    Object.entries(HOMES).map(([role, path]) => [
      role,
      `${url}${path}#token=${tokens[role as Role]}`,
    ]),
  );
