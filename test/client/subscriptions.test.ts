import { EventEmitter, once } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { type ClientOptions, createClient } from "../../src/client/index.js";
import { DAY } from "../support/clock.js";
import { useDeployment } from "../support/deployment.js";
import { newCampaign, ok } from "../support/scenes.js";
import { relayTo } from "./relay.js";

const app = useDeployment();

/** A reviewer's seat events, through a network that can fail. */
async function watching(token?: (own: string) => ClientOptions["token"]) {
  const {
    reviewers: [reviewer],
    start,
  } = await newCampaign(app);
  const network = await relayTo(app);
  const client = createClient({
    url: network.url,
    token: token?.(reviewer.token!) ?? reviewer.token,
  });
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const states = new EventEmitter();
  const watch = (after?: string) =>
    client.seatEvents(
      { after },
      { signal: stop.signal, onState: (state, cause) => states.emit(state, cause) },
    );
  return { reviewer, start, network, stop, states, watch };
}

const opened = ({ id }: { id: string }) => ({ value: { kind: "OPENED", seat: { processId: id } } });

test("a drop before the first event loses nothing, and a restart after it repeats nothing", async () => {
  const { start, network, states, watch } = await watching();
  const events = watch();
  const first = events.next();
  await once(states, "connected");

  network.cut();
  expect(await once(states, "reconnecting")).toMatchObject([{ code: "UNREACHABLE" }]);
  const missed = await start();
  network.mend();
  expect(await first).toMatchObject(opened(missed));

  await app.restart();
  const later = await start();
  expect(await events.next()).toMatchObject(opened(later));
});

test("it waits for a server that is down at first", async () => {
  const { start, network, states, watch } = await watching();
  network.cut();
  const first = watch().next();
  await once(states, "reconnecting");
  network.mend();
  await once(states, "connected");

  const process = await start();
  expect(await first).toMatchObject(opened(process));
});

test("a connection that falls silent is replaced", async () => {
  const { start, network, states, watch } = await watching();
  const after = await app.operator.eventCursor();
  const process = await start();
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  states.once("connected", network.silence);
  const first = watch(after).next();
  await once(states, "connected");

  const noticed = once(states, "reconnecting");
  states.once("reconnecting", () => vi.useRealTimers());
  vi.advanceTimersByTime(30_000);

  await noticed;
  expect(await first).toMatchObject(opened(process));
});

test.each(["connected", "reconnecting"])("the signal ends it while %s", async (state) => {
  const { network, stop, states, watch } = await watching();
  if (state === "reconnecting") network.cut();
  const first = watch().next();
  await once(states, state);

  stop.abort();

  expect(await first).toEqual({ done: true, value: undefined });
});

test("lost access is an error, and is not retried", async () => {
  const { reviewer, states, watch } = await watching();
  const first = watch()
    .next()
    .catch((error) => error);
  await once(states, "connected");

  await ok(app.operator.updateUser({ input: { userId: reviewer.id, disabled: true } }));

  expect(await first).toMatchObject({ name: "ApiError", code: "UNAUTHENTICATED" });
});

test("a refused token is replaced if its function has a new one", async () => {
  const stale = ["emp_stale"];
  const { start, watch } = await watching((own) => () => stale.pop() ?? own);
  const after = await app.operator.eventCursor();
  const process = await start();

  expect(await watch(after).next()).toMatchObject(opened(process));
});

test("a document that could not resume is refused", async () => {
  const {
    reviewers: [reviewer],
    start,
  } = await newCampaign(app);
  const client = createClient({ url: app.url(), token: reviewer.token });
  const after = await client.eventCursor();
  await start();

  await expect(client.subscribe("subscription { seatEvents { cursor } }").next()).rejects.toThrow(
    "must pass `after: $after`",
  );
  const noCursor = "subscription ($after: String) { seatEvents(after: $after) { kind } }";
  await expect(client.subscribe(noCursor, { after }).next()).rejects.toThrow(
    "must select `cursor`",
  );
});

test("a cursor that the log no longer reaches is an error", async () => {
  const { start, watch } = await watching();
  const after = await app.operator.eventCursor();
  await start();
  await app.housekeepAfter(31 * DAY);

  await expect(watch(after).next()).rejects.toMatchObject({ code: "CURSOR_EXPIRED" });
});
