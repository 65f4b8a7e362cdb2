/** An instance remembers where a reviewer's first seat was. Nothing that comes before it may be missed. */
import fc from "fast-check";
import { expect, test } from "vitest";
import { Bookmarks } from "../../src/db/bookmarks.js";
import { MINUTE } from "../support/clock.js";
import { useDeployment } from "../support/deployment.js";
import { claim, newCampaign, ok, unique } from "../support/scenes.js";

const app = useDeployment({ instances: 2 });

const listed = async (reviewer) =>
  (await reviewer.openSeats()).nodes.map(({ processId }) => processId);

test("a seat that reopens on another instance comes first again", async () => {
  const {
    reviewers: [holder, other],
    start,
  } = await newCampaign(app, { reviewers: 2 });
  const urgent = await start();
  app.clock.advance(MINUTE);
  const later = await start();
  const held = await claim(holder, urgent.id);
  expect(await listed(app.on(1, other))).toEqual([later.id]);

  await ok(holder.releaseAssignment({ assignmentId: held.id }));

  expect((await ok(app.on(1, other).claimNextSeat())).assignment.processId).toBe(urgent.id);
});

test("a new priority moves a seat ahead of one that was listed first", async () => {
  const {
    campaign,
    reviewers: [reviewer],
    start,
  } = await newCampaign(app);
  const problem = unique("problem");
  await ok(app.operator.createProblem({ input: { campaign, slug: problem, title: "A problem" } }));
  const [first, second] = [await start(), await start({ problem })];
  expect(await listed(app.on(1, reviewer))).toEqual([first.id, second.id]);

  await ok(app.operator.updateProblem({ input: { problem, priority: 5 } }));

  expect(await listed(app.on(1, reviewer))).toEqual([second.id, first.id]);
});

test("a search from a bookmark finds what one from the start would", async () => {
  // Mostly in order of urgency, as real seats open, and long enough to overflow the list of openings.
  const moves = fc.array(fc.record({ roll: fc.nat(299), back: fc.nat(400) }), {
    minLength: 900,
    maxLength: 900,
  });
  const property = fc.asyncProperty(moves, async (history) => {
    const bookmarks = new Bookmarks();
    let seats: any[] = [];
    const [marked, fromStart]: [unknown[], unknown[]] = [[], []];
    const run = async ([search]: any[]) => [
      seats.filter(({ dueAt }) => dueAt >= (search.after?.dueAt ?? 0)).slice(0, 1),
    ];
    for (const [now, { roll, back }] of history.entries()) {
      if (roll === 0 || now === history.length - 1) {
        const [found] = await bookmarks.find([{ pools: ["everyone"], open: true, most: 1 }], run);
        marked.push(found);
        fromStart.push(seats.slice(0, 1));
      } else if (roll < 30) seats.shift();
      else {
        const seat = {
          processId: "rpr",
          nodeId: "review",
          priority: 0,
          dueAt: 1000 + now - (roll === 30 ? back : 0),
        };
        seats = [...seats, seat].toSorted((a, b) => a.dueAt - b.dueAt);
        bookmarks.notice({ type: "seat", change: "opened", seat } as any);
      }
    }
    expect(marked).toEqual(fromStart);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});
