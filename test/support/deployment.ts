/** Real servers on a real database, driven through their public interface. */
import pg from "pg";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { type Client, createClient } from "../../src/client/client.js";
import type { TypedDocumentString } from "../../src/client/generated/graphql.js";
import { type Database, openDatabase } from "../../src/db/database.js";
import { createLog } from "../../src/server/log.js";
import { type RunningServer, startServer } from "../../src/server/server.js";
import { readSettings } from "../../src/server/settings.js";
import { TestClock } from "./clock.js";
import { type FreshDatabase, freshDatabase, onPostgres } from "./database.js";
import { connect, openStream, type Transport } from "./stream.js";

export const OPERATOR_TOKEN = "operator-token-for-tests";

export type Actor = ReturnType<Deployment["actor"]>;

/** One database and its instances, on one clock. Instance 1 is instance 0 again on the embedded database. */
export class Deployment {
  readonly clock = new TestClock();
  /** Every line that any instance has logged. */
  readonly logs: string[] = [];
  readonly operator = this.actor(OPERATOR_TOKEN);
  readonly anonymous = this.actor(undefined);
  private servers: RunningServer[] = [];
  private database!: FreshDatabase;
  private readonly streams: { close: () => Promise<void> }[] = [];

  constructor(
    public env: Record<string, string | undefined> = {},
    private readonly instances = 1,
  ) {}

  url(instance = 0): string {
    return this.servers[instance % this.servers.length]!.url;
  }

  startOn(database: FreshDatabase): Promise<this> {
    this.database = database;
    return this.start();
  }

  async start(): Promise<this> {
    this.database ??= await freshDatabase();
    const settings = readSettings({
      PORT: "0",
      DATABASE_URL: this.database.url,
      EMPANEL_DATA_DIR: this.database.dataDir,
      EMPANEL_OPERATOR_TOKEN: OPERATOR_TOKEN,
      ...this.env,
    });
    const log = createLog("debug", { write: (line) => this.logs.push(line) });
    const starting = Array.from({ length: onPostgres ? this.instances : 1 }, () =>
      startServer(settings, { clock: this.clock, log }),
    );
    this.servers = await Promise.all(starting);
    return this;
  }

  async stop(): Promise<void> {
    await Promise.all(this.streams.splice(0).map((stream) => stream.close()));
    await Promise.all(this.servers.splice(0).map((server) => server.stop()));
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }

  /** Lets time pass, and waits for the round of housekeeping that each start begins. */
  async housekeepAfter(ms: number): Promise<void> {
    this.clock.advance(ms);
    await this.restart();
    await this.restart();
  }

  async destroy(): Promise<void> {
    await this.stop();
    await this.database.drop();
  }

  /** Stops the instances, since the embedded database has room for one, and starts them again after. */
  async inspect<Result>(work: (database: Database) => Promise<Result>): Promise<Result> {
    await this.stop();
    const database = await openDatabase({ ...this.database, onError: console.error });
    try {
      return await work(database);
    } finally {
      await database.close();
      await this.start();
    }
  }

  /** A connection of the test's own to PostgreSQL, beside the running instances. */
  async connect(): Promise<pg.Client> {
    const client = new pg.Client(this.database.url);
    await client.connect();
    onTestFinished(() => client.end());
    return client;
  }

  /** Someone with a token. They follow the deployment through restarts. */
  actor(token: string | undefined, id = "", handle = "", instance = 0) {
    const url = () => this.url(instance);
    const client: Client = createClient({
      token,
      get url() {
        return url();
      },
    });
    const send = (path: string, init: RequestInit = {}) => {
      const headers = new Headers(init.headers);
      if (token) headers.set("authorization", `Bearer ${token}`);
      return fetch(new URL(path, url()), { ...init, headers });
    };
    return {
      ...client,
      id,
      handle,
      token,
      fetch: send,
      /** The whole reply to an operation that has no typed method. */
      async graphql(query: string, variables?: object, operationName?: string): Promise<any> {
        const body = JSON.stringify({ query, variables, operationName });
        return (
          await send("/graphql", {
            method: "POST",
            headers: { "content-type": "application/json" },
            body,
          })
        ).json();
      },
      /** Without `after`, it starts from the present cursor, so nothing races the connection. */
      subscribe: async <Result, Variables>(
        document: TypedDocumentString<Result, Variables>,
        variables?: Variables,
        transport?: Transport,
      ) => {
        const sent = { after: await client.eventCursor(), ...variables };
        const stream = openStream(connect(url(), token, transport), document, sent);
        this.streams.push(stream);
        return stream;
      },
    };
  }

  /** The same person, talking to another instance. */
  on(instance: number, { token, id, handle }: { token?: string; id: string; handle: string }) {
    return this.actor(token, id, handle, instance);
  }
}

interface Options {
  env?: Record<string, string>;
  instances?: number;
}

/** A deployment for all the tests of a file. */
export function useDeployment({ env, instances }: Options = {}): Deployment {
  const deployment = new Deployment(env, instances);
  beforeAll(() => deployment.start());
  afterAll(() => deployment.destroy());
  return deployment;
}

/** A deployment for this test alone. */
export async function deploy({ env, instances }: Options = {}): Promise<Deployment> {
  const deployment = new Deployment(env, instances);
  onTestFinished(() => deployment.destroy());
  return deployment.start();
}
