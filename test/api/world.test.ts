/** People, campaigns, problems, Skills and subjects: listing, changing and retiring them. */
import { expect, test } from "vitest";
import { deploy, useDeployment } from "../support/deployment.js";
import { codesOf, newCampaign, newUser, ok, unique } from "../support/scenes.js";

const app = useDeployment();
const { operator } = app;

test.each<[string, (name: string, variant: string) => Promise<any>]>([
  [
    "user",
    (handle, variant) =>
      operator.createUser({ input: { handle, email: `${variant}@${handle}.example` } }),
  ],
  ["organization", (slug, name) => operator.createOrganization({ input: { slug, name } })],
  ["campaign", (slug, title) => operator.createCampaign({ input: { slug, title } })],
  [
    "skillVersion",
    (slug, skillMd) => operator.publishSkillVersion({ input: { slug, version: "1", skillMd } }),
  ],
  [
    "problem",
    async (slug, title) => {
      await operator.createCampaign({ input: { slug } });
      return operator.createProblem({ input: { campaign: slug, slug, title } });
    },
  ],
])(
  "creating the same %s again returns it, and another under its name is a duplicate",
  async (kind, create) => {
    const name = unique("name");
    const [first, twin] = await Promise.all([ok(create(name, "a")), ok(create(name, "a"))]);
    expect(twin[kind]).toEqual(first[kind]);
    expect((await ok(create(name, "a"))).token ?? null).toBeNull();
    expect(await codesOf(create(name, "b"))).toEqual(["DUPLICATE"]);
    expect(await codesOf(create(`${name}\0`, "a"))).toEqual(["INVALID_INPUT"]);
    expect(await codesOf(create(unique("name"), "\udc00"))).toEqual(["INVALID_INPUT"]);
  },
);

test("an idempotency key belongs to its caller and to one input", async () => {
  const [one, other] = [await newUser(app), await newUser(app)];
  const input = { title: "A", idempotencyKey: "key" };
  const first = await ok(one.createSubject({ input }));
  expect(await one.createSubject({ input: { ...input, notes: null } })).toEqual(first);
  expect(await codesOf(one.createSubject({ input: { ...input, title: "B" } }))).toEqual([
    "DUPLICATE",
  ]);
  expect(await codesOf(one.claimNextSeat({ idempotencyKey: "key" }))).toEqual(["DUPLICATE"]);
  expect((await ok(other.createSubject({ input }))).subject.id).not.toBe(first.subject.id);

  // A refusal does not use a key up.
  expect(
    await codesOf(
      one.createSubject({ input: { title: "A", campaign: "none", idempotencyKey: "next" } }),
    ),
  ).toEqual(["NOT_FOUND"]);
  await ok(one.createSubject({ input: { title: "A", idempotencyKey: "next" } }));
});

test("a user can be changed, found and disabled", async () => {
  const [{ id: userId }, other] = [await newUser(app), await newUser(app)];
  const handle = unique("100%_sure");
  await ok(
    operator.updateUser({ input: { userId, handle, email: "Sure@Example.com", disabled: true } }),
  );
  expect(await operator.getUser({ user: handle })).toMatchObject({
    id: userId,
    email: "sure@example.com",
    disabled: true,
  });
  for (const filter of [{ search: "%_" }, { search: "SURE@" }, { disabled: true }])
    expect((await operator.users(filter)).nodes).toMatchObject([{ id: userId }]);
  expect(await codesOf(operator.updateUser({ input: { userId: other.id, handle } }))).toEqual([
    "DUPLICATE",
  ]);
  expect(
    await codesOf(
      operator.updateUser({ input: { userId: (await operator.me())!.id, disabled: true } }),
    ),
  ).toEqual(["INVALID_INPUT"]);
});

test("a user's email is shown only to them and to operators", async () => {
  const { reviewers, submitter, start } = await newCampaign(app);
  const email = `${submitter.handle}@example.com`;
  await ok(operator.updateUser({ input: { userId: submitter.id, email } }));
  const query = `{ reviewProcess(id: "${(await start()).id}") { subject { submitter { email } } } }`;
  const emails = [operator, submitter, reviewers[0]].map(
    async (viewer) => (await viewer.graphql(query)).data.reviewProcess.subject.submitter.email,
  );
  expect(await Promise.all(emails)).toEqual([email, email, null]);
});

test("a token does only what its scopes allow, until it is revoked", async () => {
  const user = await newUser(app);
  const { secret, token } = await ok(
    operator.createToken({ input: { userId: user.id, scopes: ["READ"] } }),
  );
  const reader = app.actor(secret);
  const forbidden = { code: "FORBIDDEN" };
  expect(await reader.me()).toMatchObject({ id: user.id, scopes: ["READ"] });
  await expect(reader.claimNextSeat()).rejects.toMatchObject(forbidden);
  await expect(reader.createSubject({ input: { title: "A" } })).rejects.toMatchObject(forbidden);
  await expect(
    user.createToken({ input: { userId: user.id, scopes: ["OPERATE"] } }),
  ).rejects.toMatchObject(forbidden);
  await expect(
    user.startReview({ input: { protocol: "a", subjectId: "b" } }),
  ).rejects.toMatchObject(forbidden);
  await expect(user.tokens({ userId: "usr_0" })).rejects.toMatchObject(forbidden);
  await expect(app.anonymous.openSeats()).rejects.toMatchObject({ code: "UNAUTHENTICATED" });

  expect(await codesOf((await newUser(app)).revokeToken({ tokenId: token.id }))).toEqual([
    "NOT_FOUND",
  ]);
  await ok(user.revokeToken({ tokenId: token.id }));
  await expect(reader.me()).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
  expect((await user.tokens({ revoked: true })).nodes).toMatchObject([{ id: token.id }]);
});

test("the last operator token cannot be revoked, even by two requests at once", async () => {
  const own = await deploy({ instances: 2 });
  const userId = (await own.operator.me())!.id;
  const [first] = (await own.operator.tokens()).nodes;
  expect(await codesOf(own.operator.revokeToken({ tokenId: first!.id }))).toEqual([
    "INVALID_INPUT",
  ]);

  const made = await Promise.all(
    Array.from({ length: 6 }, () =>
      ok(own.operator.createToken({ input: { userId, scopes: ["OPERATE"] } })),
    ),
  );
  await ok(own.operator.revokeToken({ tokenId: first!.id }));
  const codes = await Promise.all(
    made.map(({ secret, token }, n) =>
      codesOf(own.actor(secret, "", "", n).revokeToken({ tokenId: token.id })),
    ),
  );
  expect(codes.flat()).toEqual(["INVALID_INPUT"]);
});

test("a retired organization, campaign or problem takes nothing new until it is brought back", async () => {
  const { campaign, submitter } = await newCampaign(app);
  const problem = unique("problem");
  await ok(operator.createProblem({ input: { campaign, slug: problem, title: "A" } }));
  const { id: organizationId, slug: search } = (
    await ok(operator.createOrganization({ input: { slug: unique("org") } }))
  ).organization;
  await ok(operator.addOrganizationMember({ organizationId, userId: submitter.id }));
  const submit = () =>
    codesOf(submitter.createSubject({ input: { title: "A", problem, organizationId } }));

  for (const [retire, list] of [
    [
      (retired: boolean) => ok(operator.updateOrganization({ input: { organizationId, retired } })),
      () => operator.organizations({ search, retired: true }),
    ],
    [
      (retired: boolean) => ok(operator.updateCampaign({ input: { campaign, retired } })),
      () => operator.campaigns({ search: campaign, retired: true }),
    ],
    [
      (retired: boolean) => ok(operator.updateProblem({ input: { problem, retired } })),
      () => operator.problems({ campaign, retired: true }),
    ],
  ] as const) {
    await retire(true);
    expect([await submit(), (await list()).nodes.length]).toEqual([["INVALID_INPUT"], 1]);
    await retire(false);
    expect([await submit(), (await list()).nodes.length]).toEqual([[], 0]);
  }
});

test("others list only their own campaigns and organizations", async () => {
  const {
    campaign,
    reviewers: [reviewer],
    submitter,
  } = await newCampaign(app);
  await ok(operator.createOrganization({ input: { slug: unique("org") } }));
  expect((await reviewer.campaigns()).nodes).toMatchObject([{ slug: campaign }]);
  expect(await submitter.getCampaign({ campaign })).toBeNull();
  expect((await reviewer.organizations()).nodes).toEqual([]);
  expect((await operator.users({ campaign })).nodes).toMatchObject([{ id: reviewer.id }]);
});

test("only an operator vouches for another submitter or organization", async () => {
  const [user, other] = [await newUser(app), await newUser(app)];
  const organizationId = (await ok(operator.createOrganization({ input: { slug: unique("org") } })))
    .organization.id;
  const input = { title: "A", submitterId: other.id, organizationId };
  await expect(user.createSubject({ input })).rejects.toMatchObject({ code: "FORBIDDEN" });
  expect(await codesOf(other.createSubject({ input }))).toEqual(["INVALID_INPUT"]);
  expect((await ok(operator.createSubject({ input }))).subject).toMatchObject({
    submitter: { id: other.id },
    organization: { id: organizationId },
  });
  expect(
    await codesOf(operator.createSubject({ input: { title: "A", kind: "RLHF_RECORD" } })),
  ).toEqual(["INVALID_INPUT"]);
});

test("a subject can be changed until a review starts, and withdrawn at any time", async () => {
  const { protocol, reviewers, submitter, submit } = await newCampaign(app);
  const { id: subjectId } = await submit({ summary: "Kept", notes: "Cleared" });
  const change = { input: { subjectId, title: "New", notes: null } };
  expect((await ok(submitter.updateSubject(change))).subject).toMatchObject({
    title: "New",
    summary: "Kept",
    notes: null,
  });
  expect(await codesOf(reviewers[0].withdrawSubject({ subjectId }))).toEqual(["NOT_FOUND"]);

  await ok(operator.startReview({ input: { protocol, subjectId } }));
  expect(await codesOf(submitter.updateSubject(change))).toEqual(["ALREADY_SETTLED"]);
  await ok(operator.withdrawSubject({ subjectId }));
  expect((await submitter.subjects({ withdrawn: true, search: "new" })).nodes).toMatchObject([
    { id: subjectId },
  ]);
  expect(await codesOf(operator.startReview({ input: { protocol, subjectId } }))).toEqual([
    "INVALID_INPUT",
  ]);
});

test("pages are newest first, with no gap or repeat while rows are added", async () => {
  const { submitter, submit } = await newCampaign(app);
  const ids = [];
  while (ids.length < 6) ids.unshift((await submit()).id);
  const pages = [await submitter.subjects({ first: 2 })];
  while (pages.at(-1)!.pageInfo.hasNextPage) {
    await submit();
    pages.push(await submitter.subjects({ first: 2, after: pages.at(-1)!.pageInfo.endCursor }));
  }
  expect(pages.map(({ nodes }) => nodes.map(({ id }) => id))).toEqual([
    ids.slice(0, 2),
    ids.slice(2, 4),
    ids.slice(4),
  ]);
});

test("a revision keeps the statement, and drops no reference input unasked", async () => {
  const { campaign: problem } = await newCampaign(app);
  await ok(operator.createProblem({ input: { campaign: problem, slug: problem, title: "A" } }));
  const revise = (input: object) => operator.reviseProblem({ input: { problem, ...input } });
  const referenceInputs = [{ key: "data", filename: "a.txt", mediaType: "text/plain", text: "1" }];
  await ok(revise({ statementMd: "Add.", referenceInputs }));

  expect((await revise({ statementMd: "Sum." })).userErrors).toMatchObject([
    { path: "/referenceInputs" },
  ]);
  expect((await ok(revise({ referenceInputs: [] }))).revision).toMatchObject({
    number: 2,
    statementMd: "Add.",
    referenceInputs: [],
  });
});

test("a problem's revisions come in pages, newest first", async () => {
  const { campaign: slug } = await newCampaign(app);
  await ok(operator.createProblem({ input: { campaign: slug, slug, title: "A" } }));
  await Promise.all([1, 2, 3].map(() => ok(operator.reviseProblem({ input: { problem: slug } }))));
  const query = `query ($after: String) { problem(problem: "${slug}") { revisions(first: 2, after: $after) { nodes { number } pageInfo { endCursor } } } }`;
  const page = async (after?: string) =>
    (await operator.graphql(query, { after })).data.problem.revisions;
  const first = await page();
  expect([first.nodes, (await page(first.pageInfo.endCursor)).nodes]).toEqual([
    [{ number: 3 }, { number: 2 }],
    [{ number: 1 }],
  ]);
});

const cursorOf = (key: unknown) => Buffer.from(JSON.stringify(key)).toString("base64url");

test.each([
  { first: -1 },
  { first: 1001 },
  { after: "nonsense" },
  { after: cursorOf("\0") },
  { after: cursorOf({ dueAt: 8e15, priority: 0, id: "" }) },
  { after: cursorOf({ dueAt: 0, priority: -(2 ** 31), id: "" }) },
])("every list refuses the page %j", async (page) => {
  const { campaign } = await newCampaign(app);
  await ok(operator.createProblem({ input: { campaign, slug: campaign, title: "A" } }));
  const paged = (list: string) => `${list}(first: $first, after: $after) { nodes { id } }`;
  const lists = [
    "openSeats",
    "users",
    "tokens",
    "organizations",
    "campaigns",
    "problems",
    "subjects",
    "skillVersions",
    "reviewProtocols",
    "reviewProcesses",
    "reviewAssignments",
    "myAssignments",
  ];
  for (const field of [
    ...lists.map(paged),
    `problem(problem: "${campaign}") { ${paged("revisions")} }`,
  ]) {
    const { errors } = await operator.graphql(
      `query ($first: Int, $after: String) { ${field} }`,
      page,
    );
    expect([field, errors?.[0].extensions?.code]).toEqual([field, "INVALID_INPUT"]);
  }
});
