import { DEFAULT_MODELS, type ModelTable } from "../engine/language/models.js";
import { batcher, type Call } from "./batcher.js";
import { Bookmarks } from "./bookmarks.js";
import type { Clock } from "./clock.js";
import { commitFromMemory, commitUnderLocks, LEAVE_QUEUES, underLocks } from "./commit.js";
import type { Database } from "./database.js";
import { isDeadlock, isLockTimeout, isOutage } from "./errors.js";
import { appendEvents, type LogEvent } from "./event-log.js";
import type { Feed } from "./feed.js";
import type { Prisma, PrismaClient } from "./generated/prisma/client.js";
import { type Job, type JobOutcome, runJobs, type Shared } from "./jobs.js";
import { Memory } from "./memory.js";
import { ProtocolCache } from "./protocols.js";
import { save } from "./save.js";
import { type Query, queryOn, queryThrough } from "./sql.js";
import { asWriter } from "./writer.js";

/** One transaction in which Prisma, the process store and the event log all take part. */
export interface Transaction {
  prisma: Prisma.TransactionClient;
  query: Query;
  run: <Result>(job: Job<Result>) => Promise<Result>;
  emit: (event: LogEvent) => void;
}

type JobCall = Call<Job<unknown>, unknown>;

const DEADLOCK_TRIES = 3;
// Five seconds each, so two minutes in all.
const LOCK_TRIES = 24;

/** The two ways to write: `submit` for the commands of review, `transaction` for all else. */
export class Store {
  readonly prisma: PrismaClient;
  readonly query: Query;
  readonly protocols = new ProtocolCache();
  readonly bookmarks = new Bookmarks();
  readonly memory: Memory;
  /** Whether someone else wrote during the last group, in which case memory is not worth a try. */
  private contended = false;
  private readonly enqueue = batcher((calls: JobCall[]) => this.commitGroup(calls), {
    size: 256,
    concurrency: 1,
    overlap: true,
  });

  constructor(
    private readonly database: Database,
    private readonly feed: Feed,
    readonly clock: Clock,
    readonly models: ModelTable = DEFAULT_MODELS,
  ) {
    this.prisma = database.prisma;
    this.query = queryOn(database.pool);
    this.memory = new Memory(feed.position);
    feed.watchAll((event, position) => {
      this.bookmarks.notice(event);
      this.memory.notice(event, position);
    });
  }

  /** Group commit: jobs that arrive together share a commit. Resolves once it is durable. */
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
          const ran = await runJobs(this, [job], underLocks(query, this));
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
      // The next group leaves first, so that the database works while these are answered.
      setImmediate(() => {
        for (const [index, call] of calls.entries())
          Promise.resolve(outcomes[index]).then(unwrap).then(call.resolve, call.reject);
      });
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
    const { position } = this.memory;
    // A subject can change with no event, so only its lock will do.
    const mayRecall = !this.contended && !jobs.some((job) => job.needsLocks || job.subjectIds);
    // It stays so if this throws, so that a fault in memory cannot fail a job twice.
    this.contended = true;
    let committed = mayRecall ? await this.write(commitFromMemory, jobs) : null;
    if (!committed) {
      if (jobs.some((job) => job.recalled !== undefined)) await this.feed.readToEnd();
      committed = await this.write(commitUnderLocks, jobs);
    }
    const [first] = committed.entries;
    this.contended = first !== undefined && first.position !== position + 1;
    this.feed.deliver(committed.entries);
    return committed.outcomes;
  }

  private write<Result>(
    commit: (query: Query, shared: Shared, jobs: Job<unknown>[]) => Promise<Result>,
    jobs: Job<unknown>[],
  ): Promise<Result> {
    return asWriter(this.database, (query) => commit(query, this, jobs));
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
