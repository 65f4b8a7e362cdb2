/** A use case that changes something. When an operator calls it, it goes in the operator log. */
import type { z } from "zod";
import type { ActionResult } from "../db/generated/prisma/client.js";
import { isId, newId } from "../db/ids.js";
import { beginAction, endAction } from "../db/operator-log.js";
import { isJsonObject } from "../engine/json.js";
import { Refusal } from "../engine/refusal.js";
import { currentTime, type SignedInContext } from "./context.js";
import { RequestError } from "./errors.js";
import { type Access, type Options, type UseCase, useCase } from "./use-case.js";

/** Notes ids that are in neither the input nor the result, such as one looked up by its slug. */
type Touch = (...ids: string[]) => void;

/** `name` is that of its GraphQL mutation. */
export function action<Input extends z.ZodType, Result>(
  name: string,
  access: Exclude<Access, "anyone">,
  input: Input,
  run: (context: SignedInContext, input: z.output<Input>, touch: Touch) => Result | Promise<Result>,
  options?: Options,
): UseCase<Input, Result> {
  return useCase(
    access,
    input,
    (context, given) =>
      context.caller.operator && !(isJsonObject(given) && given.dryRun)
        ? recorded(context, name, given, (touch) => run(context, given, touch))
        : run(context, given, () => {}),
    options,
  );
}

/** The entry is committed first, so whatever the action goes on to commit is never unrecorded. */
async function recorded<Result>(
  context: SignedInContext,
  name: string,
  input: unknown,
  run: (touch: Touch) => Result | Promise<Result>,
): Promise<Result> {
  const { store, caller, log } = context;
  const id = newId("act");
  await beginAction(store.query, {
    id,
    userId: caller.id,
    tokenId: caller.tokenId,
    action: name,
    ids: [...new Set(idsNamedIn(input))],
    createdAt: currentTime(context),
  });

  const touched: string[] = [];
  // The caller must hear how the action went, even if the log cannot.
  const end = (result: ActionResult, ids: string[]) =>
    endAction(store.query, { actionId: id, result, ids: [...new Set(ids)] }).catch((err: unknown) =>
      log.error({ err, actionId: id }, "action's ending not recorded"),
    );
  try {
    const result = await run((...ids) => touched.push(...ids));
    await end("done", [...idsOf(result), ...touched]);
    return result;
  } catch (error) {
    const isRefusal = error instanceof Refusal || error instanceof RequestError;
    await end(isRefusal ? "refused" : "failed", touched);
    throw error;
  }
}

/** Only fields that are meant for ids are read, and only what has an id's shape is kept. */
const idsNamedIn = (input: unknown): string[] =>
  Object.entries(input as object)
    .filter(([field]) => /Ids?$/.test(field))
    .flatMap(([, value]: [string, unknown]) => value)
    .filter(isId);

/** The outermost things in a result that have ids. */
function idsOf(result: unknown): string[] {
  if (typeof result !== "object" || result === null) return isId(result) ? [result] : [];
  if (result instanceof Refusal) return [];
  return "id" in result ? idsOf(result.id) : Object.values(result).flatMap(idsOf);
}
