/** Turns a subscription's notices into results. */
import { type ExecutionArgs, type ExecutionResult, locatedError } from "graphql";
import type { Reader } from "../../db/feed.js";
import type { Context } from "../../services/context.js";
import { Stream } from "../../services/stream.js";
import type { Run } from "./compile.js";
import { withinSize } from "./replies.js";

/** A service hands the same object to subscribers who would see the same thing. It is resolved once. */
const resolved = new WeakMap<object, { run: Run; switches: string; result: ReturnType<Run> }[]>();

/** Shared notices have no fields with arguments, so only @skip and @include can tell them apart. */
const switchesOf = ({ variableValues }: ExecutionArgs): string =>
  Object.entries(variableValues ?? {})
    .filter(([, value]) => typeof value === "boolean")
    .map((entry) => JSON.stringify(entry))
    .join();

export class Results extends Stream<ExecutionResult> {
  private readonly switches: string;
  private ready?: ExecutionResult;
  private giveBack?: () => void;

  constructor(
    private readonly notices: Stream<object>,
    private readonly run: Run,
    private readonly args: ExecutionArgs,
  ) {
    super();
    this.switches = switchesOf(args);
  }

  override take(reader: Reader): ExecutionResult | null | undefined {
    try {
      return super.take(reader);
    } catch (error) {
      // As a last result it is masked like any other, and keeps its code. Thrown, it would do neither.
      this.reader = undefined;
      this.close();
      return { errors: [locatedError(error, undefined)] };
    }
  }

  protected poll(): ExecutionResult | undefined {
    const { quotas, caller } = this.args.contextValue as Context;
    // Not before: a stream that is never read is never ended either.
    this.giveBack ??= quotas.subscriptions.take(caller);
    const { ready } = this;
    this.ready = undefined;
    if (ready) return ready;

    const notice = this.notices.take(this);
    if (!notice) return undefined;
    const result = this.resolveOnce(notice);
    return result instanceof Promise
      ? this.after(result.then((settled) => (this.ready = settled)))
      : result;
  }

  protected release(): void {
    this.giveBack?.();
    this.notices.close();
  }

  private resolveOnce(notice: object): ReturnType<Run> {
    const { run, switches } = this;
    const earlier = resolved.get(notice) ?? [];
    const known = earlier.find((entry) => entry.run === run && entry.switches === switches);
    if (known) return known.result;
    const running = run({ ...this.args, rootValue: notice });
    const result = running instanceof Promise ? running.then(withinSize) : withinSize(running);
    resolved.set(notice, [...earlier.slice(-15), { run, switches, result }]);
    return result;
  }
}
