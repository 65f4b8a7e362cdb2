/** What the server sends for the console. `npm run test:browser` tests what a browser makes of it. */
import { expect, test } from "vitest";
import { useDeployment } from "../support/deployment.js";
import { escalation } from "../support/documents.js";
import { publish } from "../support/scenes.js";

const app = useDeployment();
const get = (path: string, headers = {}) => app.anonymous.fetch(path, { headers });

test("every console path is the same page, under a policy that admits only this origin", async () => {
  const home = await get("/");
  const html = await home.text();
  expect(home.headers.get("content-type")).toMatch(/^text\/html/);
  expect(home.headers.get("cache-control")).toBe("no-cache");
  const sources = home.headers
    .get("content-security-policy")!
    .split("; ")
    .flatMap((directive) => directive.split(" ").slice(1));
  expect(new Set(sources)).toEqual(new Set(["'none'", "'self'", "blob:"]));

  for (const path of ["/reviews?campaign=a", "/reviews/ras_1", "/programs/a.b/records"]) {
    expect(await (await get(path)).text()).toBe(html);
  }
});

test.each(["/reviewsx", "/api/nothing", "/assets/gone.js", "/assets/..%2f..%2fcli/main.js"])(
  "%s is not found",
  async (path) => {
    expect(await (await get(path)).json()).toMatchObject({ status: 404 });
  },
);

test.each(["br", "gzip"])("a script comes as %s, and is cached for good", async (encoding) => {
  const path = /src="(\/assets\/.+?\.js)"/.exec(await (await get("/")).text())![1]!;
  const { headers, body } = await get(path, { "accept-encoding": encoding });
  await body?.cancel();
  expect(Object.fromEntries(headers)).toMatchObject({
    "content-encoding": encoding,
    "content-type": "text/javascript",
    "cache-control": "public, max-age=31536000, immutable",
  });
});

test("the API gives a frontend the time, and a diagram of a published or a checked protocol", async () => {
  const document = escalation();
  const { data } = await app.operator.graphql(
    `query ($protocol: String!, $document: JSON!) {
      now
      reviewProtocol(protocol: $protocol) { diagram { ...Graph } }
      valid: checkProtocol(document: $document) { diagram { ...Graph } }
      invalid: checkProtocol(document: {}) { diagram { ...Graph } }
    }
    fragment Graph on Diagram { boxes { nodeId type output } arrows { from to kind label } }`,
    { protocol: await publish(app, document), document },
  );
  expect(Date.parse(data.now)).toBe(app.clock.now());
  const { diagram } = data.reviewProtocol;
  expect(diagram.boxes.at(-1)).toEqual({ nodeId: "decision", type: "REDUCE", output: true });
  expect(diagram.arrows).toContainEqual({
    from: "vote",
    to: "expert",
    kind: "WHEN",
    label: "when unresolved",
  });
  expect([data.valid.diagram, data.invalid.diagram]).toEqual([diagram, null]);
});

test("a range is ignored, even one that makes no sense", async () => {
  expect((await get("/", { range: "bytes=5-2" })).status).toBe(200);
});
