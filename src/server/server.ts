/** Wires an instance together. */
import type { Logger } from "pino";
import { type Clock, systemClock } from "../db/clock.js";
import { DatabaseStartError, openDatabase } from "../db/database.js";
import { Feed } from "../db/feed.js";
import { Store } from "../db/store.js";
import type { App } from "../services/context.js";
import { startCounters } from "../services/counters.js";
import { prepareDatabase } from "../services/first-start.js";
import { Issuer } from "../services/issuer.js";
import { createLoaders } from "../services/loaders.js";
import { createQuotas } from "../services/quotas.js";
import { anthropic } from "../workers/hosted/anthropic.js";
import { Redactor } from "../services/rlhf/redactor.js";
import { openTokenKey } from "../services/rlhf/token-key.js";
import { startWorkers } from "../workers/index.js";
import { allowOrigins } from "./cors.js";
import { serveWebSockets } from "./graphql/websocket.js";
import { createGraphQL } from "./graphql/yoga.js";
import { listen } from "./listener.js";
import { createLog } from "./log.js";
import { createRequestListener } from "./router.js";
import { type Settings, StartError } from "./settings.js";

export interface RunningServer {
  url: string;
  /** On the first start, unless the setting gave one. It cannot be read again. */
  newOperatorToken: string | undefined;
  stop(): Promise<void>;
}

export interface Surroundings {
  clock?: Clock;
  log?: Logger;
}

type Stop = () => Promise<unknown>;

export async function startServer(
  settings: Settings,
  { clock = systemClock, log = createLog(settings.logLevel) }: Surroundings = {},
): Promise<RunningServer> {
  // The port comes first: a first start that failed on it later would lose the operator token.
  const listener = await listen(settings.host, settings.port);
  const stops: Stop[] = [];
  let closeSockets: Stop | undefined;

  async function stop(): Promise<void> {
    await Promise.all([listener.close(), closeSockets?.()]);
    for (const next of stops.toReversed()) await next();
  }

  try {
    const onError = (err: unknown) => log.error({ err }, "database fault");
    const database = await openDatabase({
      url: settings.databaseUrl,
      dataDir: settings.dataDir,
      onError,
    });
    stops.push(() => database.close());
    const feed = new Feed(database, clock, onError);
    stops.push(() => feed.stop());
    await feed.start();

    const store = new Store(database, feed, clock, settings.models);
    const provider = anthropic(settings);
    const tokenKey = await openTokenKey(store, settings.tokenKey);
    if (!tokenKey) {
      throw new StartError(
        "EMPANEL_TOKEN_KEY is not the key that this database first started with, and every opt-out depends on that key.",
      );
    }
    const redactor = new Redactor();
    stops.push(() => redactor.close());
    const app: App = {
      issuer: settings.signIn && new Issuer(settings.signIn, clock, log),
      provider,
      quotas: createQuotas(settings),
      redactor,
      tokenKey,
      store,
      feed,
      clock,
      log,
      settings,
      counters: startCounters(feed),
      load: createLoaders(store),
    };
    const yoga = createGraphQL(app);
    const newOperatorToken = await prepareDatabase(app, settings.operatorToken);
    for (const worker of startWorkers(app)) stops.push(() => worker.stop());
    closeSockets = serveWebSockets(listener.server, app, yoga);
    listener.serve(allowOrigins(settings.corsOrigins, createRequestListener(app, yoga, settings)));
    log.info(
      { url: listener.url, database: settings.databaseUrl ? "postgresql" : "embedded" },
      "started",
    );

    let stopping: Promise<void> | undefined;
    return {
      url: listener.url,
      newOperatorToken,
      stop: () => (stopping ??= stop().then(() => log.info("stopped"))),
    };
  } catch (error) {
    await stop();
    throw error instanceof DatabaseStartError ? new StartError(error.message) : error;
  }
}
