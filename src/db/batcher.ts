export interface Call<Input, Output> {
  input: Input;
  resolve: (output: Output) => void;
  reject: (error: unknown) => void;
}

interface BatchLimits {
  size: number;
  concurrency: number;
  /**
   * Keeps the database busy while callers are answered: the next batch starts at once, with at most
   * half of those who are calling. If they all moved as one, each side would idle in turn.
   */
  overlap?: boolean;
}

/**
 * Gathers the calls that arrive together, or while earlier ones are being served. Nothing waits for
 * company, and nothing joins a batch that has begun, so every answer is newer than its call.
 */
export function batcher<Input, Output>(
  serve: (calls: Call<Input, Output>[]) => Promise<void>,
  { size, concurrency, overlap }: BatchLimits,
): (input: Input) => Promise<Output> {
  const waiting: Call<Input, Output>[] = [];
  let running = 0;
  let last = 0;
  let scheduled = false;

  function schedule(): void {
    if (scheduled || running >= concurrency || waiting.length === 0) return;
    scheduled = true;
    setImmediate(() => void serveNext());
  }

  async function serveNext(): Promise<void> {
    const half = Math.ceil((waiting.length + last) / 2);
    const calls = waiting.splice(0, overlap ? Math.min(size, half) : size);
    last = calls.length;
    scheduled = false;
    running++;
    schedule();
    try {
      await serve(calls);
    } catch (error) {
      for (const call of calls) call.reject(error);
    }
    running--;
    if (overlap && !scheduled && waiting.length > 0) void serveNext();
    else schedule();
  }

  return (input) =>
    new Promise((resolve, reject) => {
      waiting.push({ input, resolve, reject });
      schedule();
    });
}

export type Loader<Value> = (key: string) => Promise<Value | undefined>;

/** Looks up many keys with one query. It keeps nothing, so it can be shared by all requests. */
export function loader<Value>(
  load: (keys: string[]) => Promise<Map<string, Value>>,
): Loader<Value> {
  return batcher(
    async (calls) => {
      const values = await load([...new Set(calls.map((call) => call.input))]);
      for (const call of calls) call.resolve(values.get(call.input));
    },
    { size: 5000, concurrency: 2 },
  );
}

export const byId = <Row extends { id: string }>(rows: Row[]): Map<string, Row> =>
  new Map(rows.map((row) => [row.id, row]));

export function groupBy<Row>(rows: Row[], keyOf: (row: Row) => string): Map<string, Row[]> {
  const groups = new Map<string, Row[]>();
  for (const row of rows) {
    const group = groups.get(keyOf(row));
    if (group) group.push(row);
    else groups.set(keyOf(row), [row]);
  }
  return groups;
}
