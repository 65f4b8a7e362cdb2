/** What one caller can use of one instance. It protects that instance, so each counts for itself. */
import { LRUCache } from "lru-cache";
import type { App, Caller, ServiceSettings } from "./context.js";
import { RequestError } from "./errors.js";

export const MAX_FAILED_SIGN_INS = 600;
const MINUTE_MS = 60_000;

export type Quotas = ReturnType<typeof createQuotas>;

export const createQuotas = (settings: ServiceSettings) => ({
  connections: new Quota("sockets and event streams", settings),
  subscriptions: new Quota("subscriptions", settings),
  failedSignIns: new LRUCache<string, { count: number; until: number }>({ max: 10_000 }),
});

class Quota {
  /** Anonymous callers share the key null: behind a proxy, nothing tells them apart. */
  private readonly open = new Map<string | null, number>();

  constructor(
    private readonly what: string,
    private readonly settings: ServiceSettings,
  ) {}

  /** Takes one or refuses. Returns what gives it back, which is safe to call twice. */
  take({ id }: Pick<Caller, "id">): () => void {
    const { maxUserStreams, maxAnonymousStreams } = this.settings;
    const [who, limit, setting] =
      id === null
        ? ["Anonymous callers", maxAnonymousStreams, "EMPANEL_MAX_ANONYMOUS_STREAMS"]
        : ["A user", maxUserStreams, "EMPANEL_MAX_USER_STREAMS"];
    if ((this.open.get(id) ?? 0) >= limit) {
      const message = `${who} can have at most ${limit} ${this.what} open (${setting}).`;
      throw new RequestError("TOO_MANY_REQUESTS", message);
    }
    this.add(id, 1);
    let held = true;
    return () => {
      if (held) this.add(id, -1);
      held = false;
    };
  }

  private add(id: string | null, change: number): void {
    const count = (this.open.get(id) ?? 0) + change;
    if (count > 0) this.open.set(id, count);
    else this.open.delete(id);
  }
}

/**
 * Counts a sign-in that has failed, and refuses it if there were too many. Nothing is turned away
 * before its token is checked: behind a proxy, one caller's flood would lock everyone out.
 */
export function countFailedSignIn({ quotas, clock, log }: App, address: string): void {
  let minute = quotas.failedSignIns.get(address);
  if (!minute || minute.until <= clock.now()) {
    minute = { count: 0, until: clock.now() + MINUTE_MS };
    quotas.failedSignIns.set(address, minute);
  }
  if (++minute.count <= MAX_FAILED_SIGN_INS) return;
  if (minute.count === MAX_FAILED_SIGN_INS + 1) log.warn({ address }, "many failed sign-ins");
  throw new RequestError(
    "TOO_MANY_REQUESTS",
    `The token is not valid, and this address has failed over ${MAX_FAILED_SIGN_INS} sign-ins in a minute.`,
  );
}
