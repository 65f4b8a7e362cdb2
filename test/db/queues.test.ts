import fc from "fast-check";
import { expect, test } from "vitest";
import { Queues, SEATS_A_READ } from "../../src/db/queues.js";
import { isBefore, keyBefore, START } from "../../src/db/seats.js";

const POOLS = ["campaign", "everyone"];

test("the seats that queues are certain of are the first that the table has", () => {
  const moves = fc.array(fc.record({ roll: fc.nat(99), n: fc.nat(9999) }), {
    minLength: 700,
    maxLength: 700,
  });
  let answered = 0;
  const property = fc.property(moves, (history) => {
    const queues = new Queues();
    const table: any[] = [];
    const announce = (change: string, { seat, pool, barredPools }: any) =>
      queues.notice({
        type: "seat",
        change,
        seat,
        admission: { pools: [pool], barredPools },
      } as any);
    function open(n: number) {
      const processId = `rpr_${String(table.length >> 1).padStart(5, "0")}`;
      const nodeId = `node${table.length % 2}`;
      const dueAt = table.length % 2 ? table.at(-1).seat.dueAt : 1 + (n % 40);
      const seat = { id: `${processId}.${nodeId}`, processId, dueAt, priority: 0, openCount: 2 };
      table.push({ seat, pool: POOLS[Number(n % 7 === 0)], barredPools: [] });
      announce("opened", table.at(-1));
    }
    const inOrder = (after: any, wanted: (row: any) => boolean) =>
      table
        .filter((row) => row.seat.openCount > 0 && isBefore(after, row.seat) && wanted(row))
        .sort((a, b) => (isBefore(a.seat, b.seat) ? -1 : 1))
        .map((row) => ({ ...row }));
    for (const { n } of history.slice(0, 500)) open(n);

    const bookmarks = new Map();
    for (const { roll, n } of history) {
      if (roll < 5) open(n);
      if (roll === 5) {
        const row = table[n % table.length];
        Object.assign(row, { seat: { ...row.seat, openCount: 2 }, barredPools: [] });
        announce("reopened", row);
      }
      // One of them is far busier, so that the seats which they have passed over pile up.
      const user = roll < 97 ? "busy" : `user${n % 3}`;
      const after = bookmarks.get(user) ?? START;
      const search = { pools: [...POOLS, user], open: true, most: 1 + (n % 4), after };
      for (const read of queues.find(search).reads) {
        const rows = inOrder(read.after, ({ pool }) => pool === read.pool);
        queues.learn(read, rows.slice(0, SEATS_A_READ));
      }
      const { seats, reads } = queues.find(search);
      const expected = inOrder(after, ({ barredPools }) => !barredPools.includes(user));
      const certain = reads.length > 0 ? seats.length : search.most;
      expect(seats).toEqual(expected.slice(0, certain).map(({ seat }) => seat));
      answered += Number(seats.length > 0);

      const row = table.find(({ seat }) => seat === expected[0]?.seat);
      if (!row) continue;
      bookmarks.set(user, keyBefore(row.seat));
      row.seat = { ...row.seat, openCount: row.seat.openCount - 1 };
      row.barredPools = [...row.barredPools, user];
      announce("taken", row);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 10 });
  expect(answered).toBeGreaterThan(4000);
});
