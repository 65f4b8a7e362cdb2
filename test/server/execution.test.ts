/** Operations are compiled by graphql-jit. Each must be answered as graphql-js would answer it. */
import { execute, getIntrospectionQuery, parse } from "graphql";
import { expect, test } from "vitest";
import { canonicalJson, contentHash } from "../../src/engine/hash.js";
import { schema } from "../../src/resolvers/index.js";
import { edit, single } from "../engine/language/documents.js";
import { useDeployment } from "../support/deployment.js";
import { panel } from "../support/documents.js";
import { claim, newCampaign, unique } from "../support/scenes.js";

const app = useDeployment();

const anyResponse = panel(1, {
  "/rubric/response_schema/additionalProperties": true,
  "/rubric/rationale": "optional",
});
const AWKWARD = JSON.stringify('" \\ \n \u2028 ` ${x} é');

test.each([
  [
    "scalars",
    "",
    `[1, -0.5, 1e21, 12345678901234567890, true, null, WORD, ""]`,
    {},
    `[1,-0.5,1e21,12345678901234567890,true,null,"WORD",""]`,
  ],
  ["awkward text", "", AWKWARD, {}, AWKWARD],
  ["text like a date", "", `"2030-01-07T09:00:00.000Z"`, {}, `"2030-01-07T09:00:00.000Z"`],
  ["empty containers", "", `{a: {}, b: [], c: [[{}]]}`, {}, `{"a":{},"b":[],"c":[[{}]]}`],
  [
    "inherited names",
    "",
    `{__proto__: {a: 1}, constructor: 2, toJSON: 3}`,
    {},
    `{"__proto__":{"a":1},"constructor":2,"toJSON":3}`,
  ],
  ["a variable", "($v: JSON)", `$v`, { v: { a: [1] } }, `{"a":[1]}`],
  [
    "nested variables",
    "($v: Int, $w: String)",
    `{a: [$v, {b: $w}]}`,
    { v: 1, w: "x" },
    `{"a":[1,{"b":"x"}]}`,
  ],
  ["an inherited name left out", "($valueOf: Int)", `[$valueOf]`, {}, `[null]`],
  ["a nested default", "($v: Int = 7)", `{a: $v}`, {}, `{"a":7}`],
  [
    "a default that is JSON",
    "($v: JSON = {a: [1], __proto__: 2})",
    `$v`,
    {},
    `{"a":[1],"__proto__":2}`,
  ],
  ["a nested null", "($v: Int = 7)", `{a: $v}`, { v: null }, `{"a":null}`],
  ["nested variables left out", "($v: Int)", `{a: $v, b: [$v]}`, {}, `{"b":[null]}`],
  [
    "__proto__ in a variable",
    "($v: JSON)",
    `$v`,
    JSON.parse(`{"v":{"__proto__":{"a":1}}}`),
    `{"__proto__":{"a":1}}`,
  ],
])(
  "a JSON literal with %s is stored as written",
  async (_, declared, literal, variables, expected) => {
    const { reviewers, start } = await newCampaign(app, { document: anyResponse });
    const { id } = await claim(reviewers[0], (await start()).id);
    const reply = await reviewers[0].graphql(
      `mutation ${declared} { respondToAssignment(input: {assignmentId: "${id}", response: {verdict: "accept", value: ${literal}}}) { userErrors { message } } }`,
      variables,
    );
    expect(reply).toEqual({ data: { respondToAssignment: { userErrors: [] } } });
    const { response } = (await reviewers[0].reviewAssignment({ id }))!.judgment!;
    expect(canonicalJson((response as any).value)).toBe(canonicalJson(JSON.parse(expected)));
  },
);

test("a JSON literal that is a list can hold a variable", async () => {
  const { data } = await app.operator.graphql(
    "query ($v: JSON) { checkProtocol(document: [$v]) { userErrors { code path } } }",
    { v: "\0" },
  );
  expect(data.checkProtocol.userErrors).toEqual([{ code: "INVALID_INPUT", path: "/document/0" }]);
});

test("a compiled operation keeps nothing of one request's variables for the next", async () => {
  const document = JSON.stringify(edit(single, { "/purpose": "PURPOSE" }))
    .replaceAll(/"(\w+)":/g, "$1:")
    .replace('"PURPOSE"', "$purpose");
  const query = `query ($purpose: String) { checkProtocol(document: ${document}) { contentHash } }`;
  for (const purpose of ["audit", "triage", undefined]) {
    const { data } = await app.operator.graphql(query, { purpose });
    expect(data.checkProtocol.contentHash).toBe(
      purpose ? contentHash({ ...single, purpose }) : null,
    );
  }
});

test.each([
  ["", `{title: "T"}`, {}, "SUBMISSION"],
  ["", `{title: "T", kind: PROBLEM_PROPOSAL}`, {}, "PROBLEM_PROPOSAL"],
  ["", `{title: "T", kind: null}`, {}, "SUBMISSION"],
  ["($k: SubjectKind)", `{title: "T", kind: $k}`, {}, "SUBMISSION"],
  ["($k: SubjectKind)", `{title: "T", kind: $k}`, { k: "CAMPAIGN_PROPOSAL" }, "CAMPAIGN_PROPOSAL"],
  ["($k: SubjectKind = CAMPAIGN_PROPOSAL)", `{title: "T", kind: $k}`, {}, "CAMPAIGN_PROPOSAL"],
  ["($i: CreateSubjectInput!)", "$i", { i: { title: "T" } }, "SUBMISSION"],
  [`($i: CreateSubjectInput = {title: "T", kind: PROBLEM_PROPOSAL})`, "$i", {}, "PROBLEM_PROPOSAL"],
])("enums and defaults: %s %s with %j", async (declared, input, variables, kind) => {
  expect(
    await app.operator.graphql(
      `mutation ${declared} { createSubject(input: ${input}) { subject { kind } } }`,
      variables,
    ),
  ).toEqual({
    data: { createSubject: { subject: { kind } } },
  });
});

test.each([
  ["($a: [ArtifactInput!])", "$a", { a: { filename: "f", mediaType: "text/plain", text: "x" } }],
  ["($a: ArtifactInput!)", "[$a]", { a: { filename: "f", mediaType: "text/plain", text: "x" } }],
  [
    "($t: String, $b: String)",
    `{filename: "f", mediaType: "text/plain", text: $t, base64: $b}`,
    { t: "x" },
  ],
])("lists: %s %s", async (declared, artifacts, variables) => {
  const query = `mutation ${declared} { createSubject(input: {title: "T", artifacts: ${artifacts}}) { subject { artifacts { text } } } }`;
  expect(await app.operator.graphql(query, variables)).toEqual({
    data: { createSubject: { subject: { artifacts: [{ text: "x" }] } } },
  });
});

test.each([
  ["($e: String)", "email: $e", {}, true],
  ["($e: String)", "email: $e", { e: null }, false],
  [`($e: String = "default@example.com")`, "email: $e", { e: null }, false],
  ["", "email: null", {}, false],
  ["", "", {}, true],
])(
  "null clears a field and absence keeps it: %s {%s} with %j",
  async (declared, field, variables, kept) => {
    const email = `${unique("user")}@example.com`;
    const { user } = await app.operator.createUser({ input: { handle: unique("user"), email } });
    const query = `mutation ${declared} { updateUser(input: {userId: "${user!.id}", ${field}}) { user { email } } }`;
    expect((await app.operator.graphql(query, variables)).data.updateUser.user.email).toBe(
      kept ? email : null,
    );
  },
);

const SWITCHED = `query ($a: Boolean!, $b: Boolean = true) {
  me { ...F @include(if: $a) ... @skip(if: $b) { handle firstParty } disabled @include(if: $a) @skip(if: $b) }
  me @include(if: $b) { __typename ...F @skip(if: $a) @include(if: $b) }
} fragment F on User { handle email @include(if: $b) }`;
const TWO = "query A { me { handle } } query B { me { firstParty } }";

// These need no more of a context than who is asking.
test.each<[string, object?, string?]>([
  ...[true, false].flatMap((a) =>
    [true, false, undefined].map((b): [string, object] => [SWITCHED, { a, b }]),
  ),
  [TWO, {}, "A"],
  [TWO, {}, "B"],
  ["{ me @skip(if: true) { id } }"],
  ["{ me { handle @include(if: false) } }"],
  ["{ __proto__: me { constructor: handle __proto__: firstParty } }"],
  [
    "query ($__proto__: Boolean!, $constructor: Boolean = false) { me { handle @include(if: $__proto__) disabled @skip(if: $constructor) } }",
    JSON.parse('{"__proto__":true}'),
  ],
  ['query ($toString: String = "User") { __type(name: $toString) { name } }'],
  ["query ($a: Boolean = true) { me { handle @skip(if: $a) } }", { a: false }],
  [getIntrospectionQuery({ descriptions: true, inputValueDeprecation: true })],
])(
  "case %# is answered as graphql-js answers it",
  async (query, variableValues = {}, operationName) => {
    const me = (await app.operator.me())!;
    const contextValue = {
      caller: { id: me.id, operator: true },
      load: { user: async () => ({ ...me, disabledAt: null }) },
    };
    const expected = await execute({
      schema,
      document: parse(query),
      variableValues: JSON.parse(JSON.stringify(variableValues)),
      operationName,
      contextValue,
    });
    expect(expected.errors).toBeUndefined();
    expect(canonicalJson(await app.operator.graphql(query, variableValues, operationName))).toBe(
      canonicalJson(expected),
    );
  },
);

const USERS =
  "query ($first: Int, $disabled: Boolean, $search: String) { users(first: $first, disabled: $disabled, search: $search) { nodes { id } } }";
const CREATE =
  "mutation ($input: CreateSubjectInput!) { createSubject(input: $input) { subject { id } } }";

test.each([
  ...[
    { first: "1" },
    { first: 1.5 },
    { first: 2 ** 31 },
    { first: true },
    { first: [1] },
    { disabled: "true" },
    { disabled: 0 },
    { search: 1 },
    { search: {} },
  ].map((sent) => [USERS, sent] as const),
  ...[
    undefined,
    null,
    "T",
    [],
    [{ title: "T" }],
    {},
    { title: null },
    { title: "T", extra: 1 },
    { title: "T", kind: "submission" },
    { title: "T", kind: "constructor" },
    { title: "T", submitterId: 1.5 },
    { title: "T", artifacts: [null] },
    JSON.parse('{"title":"T","__proto__":{}}'),
  ].map((input) => [CREATE, { input }] as const),
])("wrong variables %# are refused in graphql-js's words", async (query, sent) => {
  const variableValues = JSON.parse(JSON.stringify(sent));
  const expected = await execute({ schema, document: parse(query), variableValues });
  const reply = await app.operator.graphql(query, variableValues);
  expect(reply.data).toBeUndefined();
  expect(reply.errors.map(({ message }: Error) => message)).toEqual(
    expected.errors!.map(({ message }) => message),
  );
});

test("a null for a required argument whose variable has a default is the caller's error", async () => {
  const { errors } = await app.operator.graphql(
    `query ($id: ID = "x") { reviewProcess(id: $id) { id } }`,
    { id: null },
  );
  expect(errors).toMatchObject([{ message: expect.stringContaining("must not be null") }]);
});

test.each([undefined, "C"])(
  "a document of two operations needs the name of one, not %s",
  async (name) => {
    expect(await app.operator.graphql(TWO, {}, name)).toMatchObject({
      errors: [{ extensions: { code: "OPERATION_RESOLUTION_FAILURE" } }],
    });
  },
);

test("mutations run in order", async () => {
  const slug = unique("campaign");
  const { data } = await app.operator.graphql(`mutation {
    a: createCampaign(input: {slug: "${slug}"}) { campaign { title } }
    b: updateCampaign(input: {campaign: "${slug}", title: "Second"}) { campaign { title } }
  }`);
  expect(data).toEqual({ a: { campaign: { title: null } }, b: { campaign: { title: "Second" } } });
});
