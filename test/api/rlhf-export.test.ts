import { once } from "node:events";
import { get } from "node:http";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import fc from "fast-check";
import { expect, test } from "vitest";
import { jsonLines } from "../rlhf/files/support.js";
import { useDeployment } from "../support/deployment.js";
import { newDesk, ticket } from "../support/records.js";

const app = useDeployment();

test("only a program's readers and managers export it", async () => {
  const { program, download, author, annotator, manager } = await newDesk(app);
  const outsider = (await newDesk(app)).reader;
  const callers = [app.anonymous, outsider, author, annotator, manager];
  const responses = await Promise.all(
    callers.map((one) => one.fetch(`/api/programs/${program}/export`)),
  );
  expect(responses.map(({ status }) => status)).toEqual([401, 403, 403, 403, 200]);
  for (const query of ["format=xlsx", "fromat=csv", "mapping={", "mapping={}"]) {
    expect((await download(query)).status).toBe(400);
  }
});

test("HTTP/1.0, which cannot mark the end of an export, is refused", async () => {
  const { program, reader } = await newDesk(app);
  const socket = connect(Number(new URL(app.url()).port), "127.0.0.1");
  socket.write(
    `GET /api/programs/${program}/export HTTP/1.0\r\nAuthorization: Bearer ${reader.token}\r\n\r\n`,
  );
  expect(await text(socket)).toMatch(/^HTTP\/1.1 400[^]*needs HTTP\/1.1/);
});

test.each([1, 2])(
  "a copy kept by rlhfChanges equals a fresh export, with seed %i",
  async (seed) => {
    const desk = await newDesk(app);
    const { program, author, reader } = desk;
    const ids = new Map<number, string>();
    let revision = 0;
    const draft = (n: number) => ticket(n, { preferred_output: `Use setting ${++revision}.` });
    // Many of these are refused in the record's present state, which must change nothing either.
    const actions = {
      async submit(n: number) {
        const [result] = await author.importRlhfRecords({ program, drafts: [draft(n)] });
        if (result?.record) ids.set(n, result.record.id);
      },
      accept: () => desk.review(),
      turnDown: () => desk.review("reject"),
      reject: (n: number) =>
        reader.rejectRlhfRecord({ recordId: ids.get(n) ?? "none", reason: "It fails." }),
      revise: (n: number) =>
        author.reviseRlhfRecord({ recordId: ids.get(n) ?? "none", draft: draft(n) }),
      withdraw: (n: number) => desk.withdraw(n),
    };
    const kinds = [
      "submit",
      "submit",
      "submit",
      "accept",
      "accept",
      "turnDown",
      "reject",
      "revise",
      "revise",
      "withdraw",
    ] as const;
    const step = fc.tuple(fc.constantFrom(...kinds), fc.nat(15));
    const steps = fc.sample(fc.noBias(step), { seed, numRuns: 90 });

    async function newCopy() {
      const response = await desk.download();
      const records = new Map(jsonLines(await response.text()).map((one) => [one.record_id, one]));
      return { records, after: response.headers.get("empanel-cursor") };
    }
    const seen = new Set<string>();
    async function sync(copy: Awaited<ReturnType<typeof newCopy>>) {
      for (let more = true; more;) {
        const { nodes, pageInfo } = await reader.rlhfChanges({
          program,
          after: copy.after,
          first: 4,
        });
        for (const { kind, recordId, document } of nodes) {
          seen.add(kind);
          if (document) copy.records.set(recordId, document);
          else copy.records.delete(recordId);
        }
        copy.after = pageInfo.endCursor ?? copy.after;
        more = pageInfo.hasNextPage;
      }
      expect(copy.records).toEqual((await newCopy()).records);
    }

    const accepted = await desk.accept(Array.from({ length: 8 }, (_, n) => draft(n)));
    for (const [n, id] of accepted.entries()) ids.set(n, id);
    const eager = await newCopy();
    const late = [await newCopy()];
    for (const [index, [kind, n]] of steps.entries()) {
      // Some of these exports race the step.
      const [, copy] = await Promise.all([actions[kind](n), index % 10 === 0 && newCopy()]);
      if (copy) late.push(copy);
      if (index % 3 === 0) await sync(eager);
    }
    for (const copy of late) await sync(copy);
    expect([...seen].sort()).toEqual(["REMOVE", "UPSERT"]);
  },
);

test("a stalled download holds up nothing, and one that fails does not end as if whole", async () => {
  const desk = await newDesk(app);
  const ids = await desk.accept(Array.from({ length: 60 }, (_, n) => ticket(n)));
  const rewrite = (sql: string, ...values: unknown[]) =>
    app.inspect(({ pool }) => pool.query(`UPDATE "RlhfRecord" SET document = ${sql}`, values));
  // Far more than the sockets between can hold.
  await rewrite(`replace(document, 'Why', repeat('Why ', 200000)) WHERE id = ANY($1)`, ids);

  const headers = { authorization: `Bearer ${desk.reader.token}` };
  const request = get(`${app.url()}/api/programs/${desk.program}/export`, { headers });
  const [stalled] = await once(request, "response");
  await desk.withdraw(59);
  // The last record had not been read yet, so the server was waiting and not buffering.
  expect(jsonLines(await text(stalled)).map((one) => one.record_id)).toEqual(ids.slice(0, 59));

  await rewrite(`'{' WHERE id = $1`, ids[30]);
  const broken = await desk.download("format=trl");
  expect(broken.status).toBe(200);
  await expect(broken.text()).rejects.toThrow("terminated");
});
