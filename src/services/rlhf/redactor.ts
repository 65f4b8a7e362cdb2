import { availableParallelism } from "node:os";
import { Piscina } from "piscina";
import type { RlhfProgram } from "../../db/generated/prisma/client.js";
import { refuse } from "../../engine/refusal.js";
import type { Redaction, RedactionOptions } from "../../redaction/span.js";
import { stringsOf, withStrings } from "../../rlhf/strings.js";

export interface RedactionJob {
  texts: { text: string; key?: string }[];
  options: RedactionOptions;
}

// A thread cannot load TypeScript, so this names the built file from `src` and `dist` alike.
const THREAD = new URL("../../../dist/services/rlhf/redaction-thread.js", import.meta.url).href;
const THREADS = Math.min(availableParallelism(), 4);
const TURN_CHARACTERS = 32_000;
const TIME_LIMIT_MS = 120_000;

/** Redacts on other threads, so that no request waits for another's text. */
export class Redactor {
  private pool?: Piscina<RedactionJob[], Redaction[][]>;

  /** A long list goes in short turns, between which other callers get theirs. */
  async redactAll(jobs: RedactionJob[]): Promise<Redaction[][]> {
    const turns = [...inTurns(jobs)];
    const results: Redaction[][][] = [];
    const waiting = turns.entries();
    const work = async () => {
      for (const [index, turn] of waiting) results[index] = await this.run(turn);
    };
    await Promise.all(Array.from({ length: THREADS }, work));
    return results.flat();
  }

  /** The same value, with every string in it redacted. */
  async redactValue<Value extends object>(value: Value, options: RedactionOptions): Promise<Value> {
    const [redactions = []] = await this.redactAll([{ texts: stringsOf(value), options }]);
    return withStrings(
      value,
      redactions.map(({ text }) => text),
    );
  }

  async close(): Promise<void> {
    await this.pool?.destroy();
  }

  private async run(jobs: RedactionJob[]): Promise<Redaction[][]> {
    // A server with no programs never starts a thread.
    this.pool ??= new Piscina({
      filename: THREAD,
      minThreads: 0,
      maxThreads: THREADS,
      idleTimeout: 600_000,
    });
    const signal = AbortSignal.timeout(TIME_LIMIT_MS);
    return this.pool.run(jobs, { signal }).catch((error: unknown) => {
      if (!signal.aborted) throw error;
      refuse(
        "INVALID_INPUT",
        "Redaction took over two minutes. One of the program's removePatterns is too costly for this text.",
      );
    });
  }
}

function* inTurns(jobs: RedactionJob[]): Iterable<RedactionJob[]> {
  let turn: RedactionJob[] = [];
  let characters = 0;
  for (const job of jobs) {
    turn.push(job);
    for (const { text } of job.texts) characters += text.length;
    if (characters < TURN_CHARACTERS) continue;
    yield turn;
    [turn, characters] = [[], 0];
  }
  if (turn.length > 0) yield turn;
}

export const optionsOf = ({
  removeTerms,
  removePatterns,
  keepTerms,
  keepDomains,
}: RlhfProgram): RedactionOptions => ({
  removeTerms,
  removePatterns,
  keepTerms,
  keepDomains,
});
