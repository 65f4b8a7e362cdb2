import { useNow } from "../api/clock";

const exact = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** "45 s", "12 min", "3 h 5 min", "4 days". */
export function duration(ms: number): string {
  const minutes = Math.round(ms / 60_000);
  const hours = Math.floor(minutes / 60);
  if (ms < 59_500) return `${Math.round(ms / 1000)} s`;
  if (hours === 0) return `${minutes} min`;
  if (hours >= 48) return `${Math.round(hours / 24)} days`;
  return hours < 10 && minutes % 60 > 0 ? `${hours} h ${minutes % 60} min` : `${hours} h`;
}

/** "in 12 min" or "3 h ago", kept current. */
export function Time({ at }: { at: string }) {
  const ahead = Date.parse(at) - useNow();
  const past = ahead > -60_000 ? "just now" : `${duration(-ahead)} ago`;
  return (
    <time dateTime={at} title={exact.format(new Date(at))}>
      {ahead > 0 ? `in ${duration(ahead)}` : past}
    </time>
  );
}
