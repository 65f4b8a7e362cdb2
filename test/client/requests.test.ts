import type { RequestListener } from "node:http";
import { expect, test } from "vitest";
import { createClient, createCoreClient, MeDocument, pages } from "../../src/client/index.js";
import { standIn } from "../cli/network.js";
import { useDeployment } from "../support/deployment.js";
import { claim, newCampaign } from "../support/scenes.js";

const app = useDeployment();

const clientOf = async (listener: RequestListener) =>
  createClient({ url: await standIn(listener) });

test("a caller's own document gives all of its data, or the server's error", async () => {
  const client = createCoreClient({ url: app.url(), token: async () => app.operator.token });

  expect((await client.request(MeDocument)).me?.handle).toBe("operator");
  expect(await client.request("{ a: __typename b: __typename }")).toEqual({
    a: "Query",
    b: "Query",
  });
  await expect(client.request("{ nothing }")).rejects.toMatchObject({
    name: "ApiError",
    code: "GRAPHQL_VALIDATION_FAILED",
  });
});

test("a streamed upload comes back byte for byte", async () => {
  const {
    submitter,
    reviewers: [reviewer],
    start,
  } = await newCampaign(app);
  const bytes = Uint8Array.from({ length: 300_000 }, (_, index) => index % 251);

  const { uploadId, sizeBytes } = await submitter.upload(new Blob([bytes]).stream());
  const { id } = await start({
    artifacts: [{ filename: "a.bin", mediaType: "application/octet-stream", uploadId }],
  });
  const { url } = (await claim(reviewer, id)).bundle!.materials[0]!;

  expect(sizeBytes).toBe(bytes.length);
  expect(Buffer.from(await (await reviewer.download(url)).arrayBuffer()).equals(bytes)).toBe(true);
  await expect(reviewer.download("/api/materials/none")).rejects.toMatchObject({
    code: "NOT_FOUND",
  });
  await expect(app.anonymous.upload("text")).rejects.toMatchObject({ code: "UNAUTHENTICATED" });
});

test("the token goes to no other origin, and into no message", async () => {
  const elsewhere = await clientOf((_, response) => response.end());
  await expect(elsewhere.download(`${app.url()}/healthz`)).rejects.toMatchObject({
    code: "INVALID_INPUT",
  });
  await expect(createClient({ url: app.url(), token: "a\nsecret" }).me()).rejects.toMatchObject({
    message: "The token has characters that no token has.",
  });
});

test("pages walks a connection to its end", async () => {
  const {
    reviewers: [reviewer],
    start,
  } = await newCampaign(app);
  for (let count = 0; count < 5; count++) await start();

  const found = [];
  for await (const { nodes } of pages((after) => reviewer.openSeats({ first: 2, after })))
    found.push(nodes.map(({ processId }) => processId));

  expect(found.map((page) => page.length)).toEqual([2, 2, 1]);
  expect(new Set(found.flat()).size).toBe(5);
});

test.each<[string, string, RequestListener]>([
  ["a web page", "BAD_ANSWER", (_, response) => response.end("<html>")],
  ["other JSON", "BAD_ANSWER", (_, response) => response.end("null")],
  ["a proxy's error", "UNAVAILABLE", (_, response) => response.writeHead(502).end("Bad Gateway")],
  ["no reply", "UNREACHABLE", (request) => request.socket.destroy()],
  ["half a reply", "UNREACHABLE", (_, response) => response.write("{", () => response.destroy())],
])("%s is %s", async (_, code, listener) => {
  const client = await clientOf(listener);

  await expect(client.me()).rejects.toMatchObject({ name: "ApiError", code });
  await expect(client.upload("text")).rejects.toMatchObject({ name: "ApiError", code });
});

test("an aborted request fails with the signal's reason", async () => {
  const stop = new AbortController();
  const client = await clientOf(() => stop.abort(new Error("Enough.")));

  await expect(client.me({}, { signal: stop.signal })).rejects.toThrow("Enough.");
});
