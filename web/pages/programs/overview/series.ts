/** From a report's days to what its charts draw. */
import type { ReportViewFragment } from "../../../generated/graphql";

const DAY_MS = 24 * 60 * 60 * 1000;
const MAX_STEPS = 92;

export const STATUSES = ["accepted", "inReview", "rejected", "withdrawn"] as const;
export const RATES = ["delivery", "second_annotator_review", "first_pass_acceptance"] as const;

export interface Step {
  /** Its first day. */
  day: string;
  counts: Record<(typeof STATUSES)[number], number>;
  /** Over this step and all before it, since one day's few records make a rate jump about. */
  rates: Record<(typeof RATES)[number], number | null>;
}

export const addDays = (day: string, days: number): string =>
  new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);

const each = <Key extends string, Value>(keys: readonly Key[], valueOf: (key: Key) => Value) =>
  Object.fromEntries(keys.map((key) => [key, valueOf(key)])) as Record<Key, Value>;

/** Even steps with no gaps: days, or whole weeks when there are too many days to draw. */
export function stepsOf(byDay: ReportViewFragment["byDay"]): { days: number; steps: Step[] } {
  const first = byDay[0]!.day;
  const offsetOf = (day: string) => (Date.parse(day) - Date.parse(first)) / DAY_MS;
  const span = offsetOf(byDay.at(-1)!.day) + 1;
  const days = span <= MAX_STEPS ? 1 : 7 * Math.ceil(span / 7 / MAX_STEPS);
  const parts = Map.groupBy(byDay, ({ day }) => Math.floor(offsetOf(day) / days));
  const running = each(RATES, () => ({ hits: 0, n: 0 }));

  const steps = Array.from({ length: Math.ceil(span / days) }, (_, index): Step => {
    const figures = (parts.get(index) ?? []).map(({ figures }) => figures);
    for (const { key, value, n } of figures.flatMap(({ criteria }) => criteria)) {
      const rate = RATES.find((name) => name === key);
      if (!rate) continue;
      running[rate].hits += Math.round((value ?? 0) * n);
      running[rate].n += n;
    }
    return {
      day: addDays(first, index * days),
      counts: each(STATUSES, (status) =>
        figures.reduce((sum, { counts }) => sum + counts[status], 0),
      ),
      rates: each(RATES, (rate) => (running[rate].n ? running[rate].hits / running[rate].n : null)),
    };
  });
  return { days, steps };
}
