import { expect, test } from "vitest";
import { edit } from "../engine/language/documents.js";
import { type Actor, useDeployment } from "../support/deployment.js";
import { newCampaign, newUser, ok, review, unique } from "../support/scenes.js";

const app = useDeployment();

async function contest({ isPublic = false } = {}) {
  const parameters = { reviewers: 2, pass_score: 3, purpose: "ranking" };
  const expanded = await ok(
    app.operator.expandTemplate({ template: "parallel_k_of_n", parameters }),
  );
  const document = edit(expanded.document as object, {
    "/nodes/0/rubric/response_schema/properties/score": { type: "number" },
  });
  const scene = await newCampaign(app, { document, reviewers: 2, isPublic });
  const { protocol, reviewers } = scene;

  async function score(processId: string, scores: number[]) {
    for (const [seat, score] of scores.entries()) {
      await review(
        reviewers[seat]!,
        processId,
        { response: { score }, rationaleMd: "So." },
        "panel",
      );
    }
  }
  async function enter(title: string, scores: number[], problem?: string) {
    const { id, subject } = await scene.start({ title, problem });
    await score(id, scores);
    return subject.id;
  }
  const again = async (subjectId: string) =>
    (await ok(app.operator.startReview({ input: { protocol, subjectId } }))).process.id;

  /** Every page, as "rank title value". */
  async function table(viewer: Actor, filters = {}, first = 50) {
    const rows = [];
    for (let after: string | null | undefined, more = true; more;) {
      const { nodes, pageInfo } = await viewer.ranking({ protocol, first, after, ...filters });
      rows.push(...nodes.map((n) => `${n.rank} ${n.process.subject.title} ${n.value}`));
      [after, more] = [pageInfo.endCursor, pageInfo.hasNextPage];
    }
    return rows;
  }
  return { ...scene, score, enter, again, table };
}

test("exact ties share a rank, whatever the page size", async () => {
  const { enter, table } = await contest();
  await enter("low", [-1, 1e-7]);
  await enter("tie-a", [0.1, 0.2]);
  await enter("top", [10, 9]);
  await enter("tie-b", [0.15, 0.15]);
  await enter("close", [0.15000000000000002, 0.15000000000000002]);
  await enter("tie-c", [0.3, 0]);
  await enter("unfinished", [99]);
  for (const first of [1, 2, 50]) {
    expect(await table(app.operator, {}, first)).toEqual([
      "1 top 9.5",
      "2 close 0.15000000000000002",
      "3 tie-a 0.15",
      "3 tie-b 0.15",
      "3 tie-c 0.15",
      "6 low -0.49999995",
    ]);
  }
});

test("a subject counts once, by its latest review, within the filters and unless withdrawn", async () => {
  const { campaign, enter, again, score, table } = await contest();
  const problem = unique("problem");
  await ok(app.operator.createProblem({ input: { campaign, slug: problem, title: "A problem" } }));
  await score(await again(await enter("rescored", [5, 5])), [1, 1]);
  await enter("solution", [2, 2], problem);
  await ok(app.operator.withdrawSubject({ subjectId: await enter("withdrawn", [4, 4]) }));

  expect(await table(app.operator, { campaign })).toEqual(["1 solution 2", "2 rescored 1"]);
  expect(await table(app.operator, { problem })).toEqual(["1 solution 2"]);
  expect(await table(app.operator, { campaign: (await contest()).campaign })).toEqual([]);
});

test.each([false, true])("a blinded score leaves no gap (public: %s)", async (isPublic) => {
  const { enter, again, table, reviewers, submitter } = await contest({ isPublic });
  await enter("first", [5, 5]);
  await again(await enter("reopened", [4, 4]));
  await enter("last", [3, 3]);

  const blinded = ["1 first 5", "2 last 3"];
  expect(await table(submitter)).toEqual(["1 first 5", "2 reopened 4", "3 last 3"]);
  expect(await table(reviewers[0], {}, 1)).toEqual(blinded);
  expect(await table(await newUser(app))).toEqual(isPublic ? blinded : []);
});

test("it says when there is nothing to rank by", async () => {
  const { protocol } = await contest();
  const { ranking } = app.operator;
  await expect(ranking({ protocol: (await newCampaign(app)).protocol })).rejects.toThrow(
    "no threshold node",
  );
  await expect(ranking({ protocol, nodeId: "panel" })).rejects.toThrow('node: "decision"');
  await expect(ranking({ protocol, after: "nonsense" })).rejects.toThrow("not a cursor");
});
