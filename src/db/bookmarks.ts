import { LRUCache } from "lru-cache";
import type { LogEvent } from "./event-log.js";
import {
  type FoundSeat,
  isBefore,
  keyBefore,
  type SeatKey,
  type SeatSearch,
  START,
} from "./seats.js";

const MAX_OPENINGS = 256;

interface Mark {
  key: SeatKey;
  /** How many openings this instance had seen. */
  seen: number;
}

/**
 * Where each reviewer's first seat was when they last looked. Without that, every search would wade
 * through the seats that they have already reviewed, and those that are gone but not yet vacuumed.
 * A bookmark is moved back by any event that could put a seat before it.
 */
export class Bookmarks {
  private readonly marks = new LRUCache<string, Mark>({ max: 20_000, ttl: 600_000 });
  /** Oldest and most urgent first: a later opening hides every earlier one that is less urgent. */
  private readonly openings: Mark[] = [];
  private seen = 0;

  notice(event: LogEvent): void {
    if (event.type === "eligibility" || event.type === "terms") this.open(START);
    else if (event.type === "seat" && (event.change === "opened" || event.change === "reopened")) {
      this.open(keyBefore(event.seat));
    }
  }

  /** Runs searches, each from its bookmark unless it names a place to start. */
  async find<Found extends FoundSeat>(
    searches: SeatSearch[],
    run: (searches: SeatSearch[]) => Promise<Found[][]>,
  ): Promise<Found[][]> {
    const { seen } = this;
    const marked = searches.map((search) => ({
      ...search,
      after: search.after ?? this.startOf(search),
    }));
    let results = await run(marked);
    // "No seat" never rests on a bookmark.
    const isDoubtful = (search: SeatSearch, index: number) =>
      !search.after && marked[index]?.after && results[index]?.length === 0;
    const doubtful = searches.filter(isDoubtful);
    if (doubtful.length > 0) {
      for (const search of doubtful) this.marks.delete(nameOf(search));
      const again = await run(doubtful);
      results = searches.map(
        (search, index) => again[doubtful.indexOf(search)] ?? results[index] ?? [],
      );
    }
    for (const [index, search] of searches.entries()) {
      const first = results[index]?.[0];
      if (first && !search.after) this.marks.set(nameOf(search), { key: keyBefore(first), seen });
    }
    return results;
  }

  private startOf(search: SeatSearch): SeatKey | undefined {
    const mark = this.marks.get(nameOf(search));
    const opening = mark && this.openings.find(({ seen }) => seen > mark.seen);
    return opening && isBefore(opening.key, mark.key) ? opening.key : mark?.key;
  }

  private open(key: SeatKey): void {
    const { openings } = this;
    while (openings.length > 0 && !isBefore(openings.at(-1)?.key ?? START, key)) openings.pop();
    openings.push({ key, seen: ++this.seen });
    // Merging the two oldest only makes an old bookmark start earlier than it need.
    const [oldest, next] = openings;
    if (oldest && next && openings.length > MAX_OPENINGS)
      openings.splice(0, 2, { key: oldest.key, seen: next.seen });
  }
}

const nameOf = ({ pools, campaignId, problemId }: SeatSearch): string =>
  `${pools.join()} ${campaignId} ${problemId}`;
