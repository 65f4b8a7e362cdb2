import { DEFAULT_MODELS, type ModelTable } from "../engine/language/models.js";
import { batcher, type Call } from "./batcher.js";
import { Bookmarks } from "./bookmarks.js";
import type { Clock } from "./clock.js";
import type { Database } from "./database.js";
import { isDeadlock, isLockTimeout, isOutage } from "./errors.js";
import { appendEvents, type LogEvent } from "./event-log.js";
import type { Feed } from "./feed.js";
import type { Prisma, PrismaClient } from "./generated/prisma/client.js";
import { type Job, type JobOutcome, runJobs } from "./jobs.js";
import { ProtocolCache } from "./protocols.js";
import { save } from "./save.js";
import { oneAtATime, pipelinedOn, type Query, queryOn, queryThrough, statement } from "./sql.js";

/** One transaction in which Prisma, the process store and the event log all take part. */
export interface Transaction {
  prisma: Prisma.TransactionClient;
  query: Query;
  run: <Result>(job: Job<Result>) => Promise<Result>;
  emit: (event: LogEvent) => void;
}

type JobCall = Call<Job<unknown>, unknown>;

const DEADLOCK_TRIES = 3;

// A frozen instance must lose its places in the queues for locks. Otherwise each of its transactions
// would get the lock in turn, and hold it until its own idle timeout. A live one queues again, for
// two minutes in all.
const LEAVE_QUEUES = "SET LOCAL lock_timeout = '5s'";
const LOCK_TRIES = 24;

// Every statement of a group commit goes by key, so each is planned once, however small the tables
// were then. Planning them afresh would cost more than running them.
const BEGIN = `BEGIN; ${LEAVE_QUEUES};
  SET LOCAL plan_cache_mode = force_generic_plan; SET LOCAL enable_seqscan = off`;
const COMMIT = statement("commit", "COMMIT");

/** The two ways to write: `submit` for the commands of review, `transaction` for all else. */
export class Store {
  readonly prisma: PrismaClient;
  readonly query: Query;
  readonly protocols = new ProtocolCache();
  readonly bookmarks = new Bookmarks();
  private readonly enqueue = batcher((calls: JobCall[]) => this.commitGroup(calls), {
    size: 256,
    concurrency: 1,
  });

  constructor(
    private readonly database: Database,
    private readonly feed: Feed,
    readonly clock: Clock,
    readonly models: ModelTable = DEFAULT_MODELS,
  ) {
    this.prisma = database.prisma;
    this.query = queryOn(database.pool);
    feed.watchAll((event) => this.bookmarks.notice(event));
  }

  /** Group commit: jobs that arrive together share a transaction. Resolves once it is durable. */
  submit<Result>(job: Job<Result>): Promise<Result> {
    return this.enqueue(job) as Promise<Result>;
  }

  /** `work` is run again if it loses a lock, so it must have no effect outside the transaction. */
  async transaction<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result> {
    const { result, entries } = await retryingLocks(() =>
      this.prisma.$transaction(async (prisma) => {
        await prisma.$executeRawUnsafe(LEAVE_QUEUES);
        const query = queryThrough(prisma);
        const events: LogEvent[] = [];
        const run = async <R>(job: Job<R>): Promise<R> => {
          const ran = await runJobs(query, this, [job]);
          await save(query, ran.workspace);
          for (const event of ran.workspace.events) events.push(event);
          return unwrap(ran.outcomes[0]);
        };
        const result = await work({ prisma, query, run, emit: (event) => events.push(event) });
        return {
          result,
          entries: await appendEvents(query, events, this.clock.now()),
        };
      }),
    );
    this.feed.deliver(entries);
    return result;
  }

  private async commitGroup(calls: JobCall[]): Promise<void> {
    try {
      const outcomes = await retryingLocks(() => this.commit(calls.map((call) => call.input)));
      for (const [index, call] of calls.entries()) {
        Promise.resolve(outcomes[index]).then(unwrap).then(call.resolve, call.reject);
      }
    } catch (error) {
      // After an outage the commit may have gone through, so nothing can be run again.
      if (calls.length === 1 || isOutage(error)) {
        for (const call of calls) call.reject(error);
        return;
      }
      // One of them is poisonous. Halving finds it, and its neighbours go through.
      await this.commitGroup(calls.slice(0, calls.length >> 1));
      await this.commitGroup(calls.slice(calls.length >> 1));
    }
  }

  private async commit(jobs: Job<unknown>[]): Promise<JobOutcome<unknown>[]> {
    const client = await this.database.pool.connect();
    const pipelined = "pipeline" in client && client.pipeline === true;
    const query = pipelined ? pipelinedOn(client) : oneAtATime(queryOn(client));
    let broken = false;
    try {
      const begun = client.query(BEGIN);
      if (!pipelined) await begun;
      const [, { outcomes, workspace }] = await Promise.all([begun, runJobs(query, this, jobs)]);
      // After a statement that failed, COMMIT rolls back. One that cannot be built throws before it.
      const [, entries] = await Promise.all([
        save(query, workspace),
        appendEvents(query, workspace.events, workspace.now),
        query(COMMIT),
      ]);
      this.feed.deliver(entries);
      return outcomes;
    } catch (error) {
      await client.query("ROLLBACK").catch(() => (broken = true));
      throw error;
    } finally {
      client.release(broken);
    }
  }
}

function unwrap<Result>(outcome: JobOutcome<Result> | undefined): Result {
  if (outcome && "result" in outcome) return outcome.result;
  throw outcome?.refusal ?? new Error("A job has no outcome.");
}

async function retryingLocks<Result>(attempt: () => Promise<Result>): Promise<Result> {
  for (let deadlocks = 0, timeouts = 0; ;) {
    try {
      return await attempt();
    } catch (error) {
      if (isDeadlock(error) && ++deadlocks < DEADLOCK_TRIES) continue;
      if (isLockTimeout(error) && ++timeouts < LOCK_TRIES) continue;
      throw error;
    }
  }
}
