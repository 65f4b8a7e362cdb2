import { LRUCache } from "lru-cache";
import { inAny } from "../engine/eligibility.js";
import type { Seat } from "../engine/seats.js";
import type { LogEvent } from "./event-log.js";
import { isBefore, keyBefore, type SeatKey, type SeatSearch, START } from "./seats.js";

/** More than one process can have, so that every read gets past a process. */
export const SEATS_A_READ = 64;
const MAX_SEATS_A_POOL = 256;

/** Where a stretch ends that has all the rest of its queue. */
const END: SeatKey = { dueAt: Infinity, priority: 0, id: "" };

export interface OpenSeat {
  seat: Seat;
  barredPools: string[];
}

/** Every open seat of one pool between two keys, most urgent first. */
interface Stretch {
  from: SeatKey;
  to: SeatKey;
  seats: OpenSeat[];
}

export interface Read {
  pool: string;
  after: SeatKey;
  /** Whether it goes on from the pool's stretch, which claims are using up. */
  continues: boolean;
}

const byUrgency = (a: Seat, b: Seat): number => (isBefore(a, b) ? -1 : 1);

const covers = ({ from, to }: Stretch, key: SeatKey): boolean =>
  !isBefore(key, from) && !isBefore(to, key);

/** The index of the first seat that is less urgent than a key. */
function placeAfter(seats: OpenSeat[], key: SeatKey): number {
  let low = 0;
  for (let high = seats.length; low < high;) {
    const middle = (low + high) >> 1;
    if (isBefore(key, seats[middle]!.seat)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Lets go of the start, where seats pile up that those who are claiming have passed over. */
function trimmed(stretch: Stretch): Stretch {
  if (stretch.seats.length <= MAX_SEATS_A_POOL) return stretch;
  const from = keyBefore(stretch.seats.at(-2 * SEATS_A_READ)!.seat);
  return { ...stretch, from, seats: stretch.seats.filter(({ seat }) => isBefore(from, seat)) };
}

/** The stretch of each pool's queue from which claims were last made, kept true by seat events. */
export class Queues {
  private readonly stretches = new LRUCache<string, Stretch>({
    max: 20_000,
    maxSize: 200_000,
    // Most users' own pools are empty. Any other may fill up.
    sizeCalculation: ({ seats }) => (seats.length > 0 ? MAX_SEATS_A_POOL : 1),
  });

  notice(event: LogEvent): void {
    // Who is barred can change with only an eligibility event.
    if ((event.type === "terms" || event.type === "eligibility") && this.stretches.size > 0)
      this.stretches.clear();
    if (event.type !== "seat") return;
    const { seat, admission } = event;
    for (const pool of admission.pools) {
      const stretch = this.stretches.peek(pool);
      if (!stretch) continue;
      const { seats } = stretch;
      let place = placeAfter(seats, seat);
      if (seats[place - 1]?.seat.id === seat.id) seats.splice(--place, 1);
      if (event.change === "closed" || seat.openCount === 0 || !covers(stretch, seat)) continue;
      seats.splice(place, 0, { seat, barredPools: admission.barredPools });
      if (seats.length > MAX_SEATS_A_POOL) this.stretches.delete(pool);
      // The cache weighs only a value that is new to it.
      else if (seats.length === 1) this.stretches.set(pool, { ...stretch });
    }
  }

  /** As many of a search's seats as are certain, and the reads that might add to them. */
  find(search: SeatSearch): { seats: Seat[]; reads: Read[] } {
    const { pools, most, after = START } = search;
    const seats: Seat[] = [];
    const reads: Read[] = [];
    let certainTo = END;
    for (const pool of pools) {
      const stretch = this.stretches.get(pool);
      const usable = stretch && covers(stretch, after) ? stretch : undefined;
      const matches = usable ? firstMatches(usable.seats, search) : [];
      seats.push(...matches);
      const to = usable?.to ?? after;
      if (matches.length === most || to === END) continue;
      reads.push({ pool, after: to, continues: usable !== undefined });
      if (isBefore(to, certainTo)) certainTo = to;
    }
    const certain = seats.filter((seat) => isBefore(seat, certainTo));
    return { seats: certain.sort(byUrgency).slice(0, most), reads };
  }

  learn({ pool, after, continues }: Read, read: OpenSeat[]): void {
    const earlier = this.stretches.peek(pool);
    const last = read[SEATS_A_READ - 1];
    // A stretch ends between processes, where every collation agrees on the order.
    const to = last ? keyBefore(last.seat) : END;
    const seats = read
      .filter(({ seat }) => isBefore(seat, to))
      .sort((a, b) => byUrgency(a.seat, b.seat));
    // The stretch that it continues may have been dropped during the read.
    const stretch =
      continues && earlier?.to === after
        ? { from: earlier.from, to, seats: [...earlier.seats, ...seats] }
        : { from: after, to, seats };
    this.stretches.set(pool, trimmed(stretch));
  }
}

/** The conditions of the search in SQL. */
function firstMatches(seats: OpenSeat[], search: SeatSearch): Seat[] {
  const { most, after = START, campaignId, problemId } = search;
  const matches: Seat[] = [];
  for (let place = placeAfter(seats, after); place < seats.length; place++) {
    const { seat, barredPools } = seats[place]!;
    if (inAny(search, barredPools)) continue;
    if (
      (campaignId && seat.campaignId !== campaignId) ||
      (problemId && seat.problemId !== problemId)
    )
      continue;
    if (matches.push(seat) === most) break;
  }
  return matches;
}
