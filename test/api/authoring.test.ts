import { describe, expect, test } from "vitest";
import { edit, escalate, single } from "../engine/language/documents.js";
import { useDeployment } from "../support/deployment.js";
import { ACCEPT, newCampaign, newUser, ok, REJECT, review, unique } from "../support/scenes.js";

const app = useDeployment();

const votes = (nodeId: string, ...verdicts: string[]) =>
  verdicts.map((verdict) => ({ nodeId, response: { verdict } }));

describe("templates", () => {
  test("each lists its parameters, and expands with none", async () => {
    const author = await newUser(app);
    const templates = await author.protocolTemplates();
    expect(templates).toHaveLength(5);
    for (const { name, parametersSchema } of templates) {
      expect(parametersSchema).toMatchObject({ properties: { blind: { title: "Blind" } } });
      const { document, contentHash } = await ok(author.expandTemplate({ template: name }));
      expect(await author.checkProtocol({ document })).toMatchObject({ valid: true, contentHash });
    }
  });

  test("a refusal points at what to mend", async () => {
    const { expandTemplate } = app.operator;
    expect(await expandTemplate({ template: "constructor" })).toMatchObject({
      document: null,
      userErrors: [{ code: "NOT_FOUND", path: "/template" }],
    });
    expect(
      await expandTemplate({ template: "parallel_k_of_n", parameters: { k: 9 } }),
    ).toMatchObject({
      userErrors: [{ code: "INVALID_INPUT", path: "/parameters/k" }],
    });
  });

  test("an expansion runs as its simulation said it would", async () => {
    const { document } = await ok(
      app.operator.expandTemplate({ template: "sequential_escalation" }),
    );
    const responses = [...votes("tier_1", "accept", "reject"), ...votes("tier_2", "reject")];
    const { simulation } = await ok(app.operator.simulateProtocol({ document, responses }));

    const { reviewers, start } = await newCampaign(app, { document, reviewers: 3 });
    const { id } = await start();
    await review(reviewers[0], id, ACCEPT, "tier_1");
    await review(reviewers[1], id, REJECT, "tier_1");
    await review(reviewers[2], id, REJECT, "tier_2");

    const gist = ({ outcome, nodeResults }: any) => [
      outcome,
      nodeResults.map((node: any) => [node.nodeId, node.status, node.reduction?.value]),
    ];
    expect(simulation.outcome).toBe("REJECT");
    expect(gist(await app.operator.reviewProcess({ id }))).toEqual(gist(simulation));
  });
});

describe("simulateProtocol", () => {
  const split = votes("panel", "accept", "reject", "unsure");
  const expert = { nodeId: "expert", response: { score: 4 } };
  const run = (responses: { nodeId: string; response: unknown }[], document: unknown = escalate) =>
    app.operator.simulateProtocol({ document, responses });

  test("follows a hosted panel to its expert, supplying all else that the rubrics need", async () => {
    const assistance = { required: true, allowed: [{ provider: "local", model: "small" }] };
    const document = edit(escalate, { "/nodes/2/reviewers/assistance": assistance });
    document.nodes.reverse();
    expect((await ok(run([expert, ...split], document))).simulation).toMatchObject({
      status: "FINISHED",
      outcome: "ACCEPT",
      path: ["panel", "panel_vote", "expert", "expert_call", "decision"],
      waitingOn: [],
      warnings: [],
    });
  });

  test("says which node waits when the responses run out", async () => {
    expect((await ok(run(split.slice(0, 1)))).simulation).toMatchObject({
      status: "RUNNING",
      outcome: null,
      waitingOn: [{ nodeId: "panel", missingCount: 2 }],
    });
  });

  test("warns of responses that it did not use", async () => {
    const agreed = votes("panel", "reject", "reject", "reject", "accept");
    expect((await ok(run([...agreed, expert]))).simulation).toMatchObject({
      outcome: "REJECT",
      path: ["panel", "panel_vote", "decision"],
      warnings: [
        { message: 'Node "panel" has 3 seats, which left 1 response unused.' },
        { message: 'Node "expert" is skipped, which left 1 response unused.' },
      ],
    });
  });

  test("names each response that is wrong, and a document that is", async () => {
    const { userErrors } = await run([
      ...votes("panel", "accept", "maybe"),
      ...votes("pannel", ""),
    ]);
    expect(userErrors).toMatchObject([
      { code: "INVALID_RESPONSE", path: "/responses/1/response/verdict" },
      { code: "INVALID_INPUT", message: expect.stringContaining('Did you mean "panel"?') },
    ]);
    expect((await run([], { ...single, output: "none" })).userErrors[0]).toMatchObject({ rule: 2 });
  });

  test("warns an operator of pools that are too small, before and after conflicts", async () => {
    const { campaign, reviewers } = await newCampaign(app, { reviewers: 3 });
    const { organization } = await ok(
      app.operator.createOrganization({ input: { slug: unique("org") } }),
    );
    for (const { id } of reviewers.slice(0, 2)) {
      await ok(app.operator.addOrganizationMember({ organizationId: organization.id, userId: id }));
    }
    async function codes(count: number, conflicts: object | null = null) {
      const document = edit(single, {
        "/nodes/0/reviewers/count": count,
        "/nodes/0/conflicts": conflicts,
        "/nodes/1/config/accept/k": count,
      });
      const { simulation } = await ok(app.operator.simulateProtocol({ document, campaign }));
      return simulation.warnings.map(({ code }) => code);
    }
    expect(await codes(4)).toEqual(["POOL_TOO_SMALL"]);
    expect(await codes(3)).toEqual(["CONFLICTS_MAY_EMPTY_POOL"]);
    expect(await codes(3, { exclude_submitter: false })).toEqual([]);
    expect(await codes(2)).toEqual([]);
    expect(await codes(2, { exclude_submitter_organization: true })).toEqual([
      "CONFLICTS_MAY_EMPTY_POOL",
    ]);
  });

  test("tells nobody else the size of a pool", async () => {
    const { campaign, submitter } = await newCampaign(app);
    const eligibility = { rule: "named_users", user_ids: ["usr_unknown"] };
    const document = edit(single, { "/nodes/0/reviewers/eligibility": eligibility });
    expect((await ok(run([], document))).simulation.warnings).toHaveLength(1);
    expect((await ok(submitter.simulateProtocol({ document }))).simulation.warnings).toEqual([]);
    await expect(submitter.simulateProtocol({ document, campaign })).rejects.toMatchObject({
      code: "FORBIDDEN",
    });
  });
});
