/** Every use case declares who may call it and what it takes. All surfaces get the same checks. */
import type { z } from "zod";
import type { Scope } from "../db/generated/prisma/client.js";
import { UnconfirmedSignIn } from "../db/jobs.js";
import { findUnstorable, pointer } from "../engine/json.js";
import { Refusal, refuse } from "../engine/refusal.js";
import type { Context, SignedInContext } from "./context.js";
import { RequestError } from "./errors.js";
import { signInAgain } from "./sign-in.js";

/** A scope, any one of several, or no sign-in at all. */
export type Access = Scope | Scope[] | "anyone";

export interface UseCase<Input extends z.ZodType, Result> {
  (context: Context, input: z.input<Input>): Promise<Result>;
  access: Access;
  input: Input;
}

export interface Options {
  /** A field that may hold what cannot be stored, because the use case deals with that itself. */
  checkedByItself?: string;
  /**
   * It gives the caller's `recalled` to its job, and changes nothing before that. The commit then
   * confirms a sign-in from memory, which saves reading it. If that fails, it is run again.
   */
  confirmedByCommit?: boolean;
}

export function useCase<A extends Access, Input extends z.ZodType, Result>(
  access: A,
  input: Input,
  run: (
    context: A extends "anyone" ? Context : SignedInContext,
    input: z.output<Input>,
  ) => Result | Promise<Result>,
  { checkedByItself, confirmedByCommit }: Options = {},
): UseCase<Input, Result> {
  function checkAndRun(context: Context, sent: z.input<Input>): Result | Promise<Result> {
    if (access !== "anyone") requireScope(context, access);
    return run(context as Parameters<typeof run>[0], parseInput(input, sent, checkedByItself));
  }
  const call = async (context: Context, sent: z.input<Input>): Promise<Result> => {
    if (context.caller.recalled === undefined) return checkAndRun(context, sent);
    const confirm = async () => (context.caller = await signInAgain(context, context.caller));
    try {
      if (confirmedByCommit) return await checkAndRun(context, sent);
    } catch (error) {
      // Even a refusal says something, and it may have come before any commit.
      if (error instanceof Refusal) await confirm();
      if (!(error instanceof UnconfirmedSignIn)) throw error;
    }
    await confirm();
    return checkAndRun(context, sent);
  };
  return Object.assign(call, { access, input });
}

export function requireScope(
  context: Context,
  scope: Scope | Scope[],
): asserts context is SignedInContext {
  const { id, scopes } = context.caller;
  if (id === null) {
    throw new RequestError("UNAUTHENTICATED", "Sign in: send Authorization: Bearer TOKEN.");
  }
  const wanted = typeof scope === "string" ? [scope] : scope;
  if (!wanted.some((one) => scopes.includes(one))) {
    throw new RequestError(
      "FORBIDDEN",
      `This needs a token with the ${wanted.join(" or ")} scope.`,
    );
  }
}

export function parseInput<Input extends z.ZodType>(
  schema: Input,
  sent: unknown,
  except?: string,
): z.output<Input> {
  const unstorable = findUnstorable(except ? Object.assign({}, sent, { [except]: null }) : sent);
  if (unstorable) refuse("INVALID_INPUT", unstorable.message, unstorable.path);
  const parsed = schema.safeParse(sent);
  if (parsed.success) return parsed.data;
  throw new Refusal(
    parsed.error.issues.slice(0, 100).map(({ path, message }) => ({
      code: "INVALID_INPUT",
      path: pointer(path),
      message: path.length > 0 ? `${path.join(".")}: ${message}` : message,
    })),
  );
}
