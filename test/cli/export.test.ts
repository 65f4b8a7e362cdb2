import { readdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { FORMATS } from "../../src/rlhf/files/format-names.js";
import { AWKWARD, csvRows, jsonLines, parquetRows } from "../rlhf/files/support.js";
import { emptyFolder } from "../support/database.js";
import { useDeployment } from "../support/deployment.js";
import { type Desk, newDesk, ticket } from "../support/records.js";
import { standIn } from "./network.js";
import { empanelAt } from "./run.js";

const app = useDeployment();
const FORMULA = "=SUM(A1:A2) is wrong";
let desk: Desk;

beforeAll(async () => {
  desk = await newDesk(app);
  await desk.accept([ticket(1, { prompt: AWKWARD, preferred_output: FORMULA }), ticket(2)]);
});

const run = (args: string[], url = app.url()) =>
  empanelAt(url, desk.reader.token, ["export", "--program", desk.program, ...args]);

const promptOf = {
  record: (bytes: Buffer) => jsonLines(bytes)[0].prompt,
  trl: (bytes: Buffer) => jsonLines(bytes)[0].prompt,
  "trl-chat": (bytes: Buffer) => jsonLines(bytes)[0].prompt[0].content,
  "openai-dpo": (bytes: Buffer) => jsonLines(bytes)[0].input.messages[0].content,
  csv: (bytes: Buffer) => csvRows(bytes)[0].prompt,
  parquet: (bytes: Buffer) => parquetRows(bytes)[0].prompt,
};

test.each(FORMATS)(
  "%s has the route's bytes, and text in any script as it was sent",
  async (format) => {
    const response = await desk.download(`format=${format}`);
    const bytes = Buffer.from(await response.arrayBuffer());
    expect(promptOf[format](bytes)).toBe(AWKWARD);
    expect(await run(["--format", format])).toMatchObject({
      code: 0,
      bytes,
      stderr: `Cursor: ${response.headers.get("empanel-cursor")}\n`,
    });
  },
);

test.each([
  ["record", "t.jsonl"],
  ["csv", "t.csv"],
])("an export as %s imports into another program with the same text", async (format, name) => {
  const file = path.join(await emptyFolder(), name);
  const { json } = await run(["--format", format, "--output", file, "--json"]);
  expect(json).toMatchObject({ file, bytes: (await readFile(file)).length });
  const other = await newDesk(app);
  const imported = await empanelAt(app.url(), other.author.token, [
    "import",
    file,
    "-p",
    other.program,
  ]);
  expect(imported.code).toBe(0);
  await other.review();
  expect(await other.exported()).toMatchObject([
    { prompt: AWKWARD, preferred_output: FORMULA },
    {},
  ]);
});

test("a mapping gives the client's own schema", async () => {
  const file = path.join(await emptyFolder(), "mapping.json");
  await writeFile(file, JSON.stringify({ fields: { prompt: "pair.问题" }, constants: { v: 2 } }));
  expect(jsonLines((await run(["-m", file])).bytes)[0]).toEqual({ pair: { 问题: AWKWARD }, v: 2 });
  expect(await run(["-m", file, "-f", "trl"])).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("fixed names"),
  });
});

test.each(["keep-alive", "close"])(
  "a download that breaks off fails and leaves the earlier file, with Connection: %s",
  async (connection) => {
    const url = await standIn((_request, response) => {
      response.writeHead(200, { "empanel-cursor": "c", connection });
      response.write('{"whole":"line"}\n', () => response.socket?.end());
    });
    const folder = await emptyFolder();
    const file = path.join(folder, "pairs.jsonl");
    await writeFile(file, "earlier");
    const failed = { code: 1, stderr: expect.stringContaining("broke off") };
    expect(await run([], url)).toMatchObject(failed);
    expect(await run(["--output", file], url)).toMatchObject(failed);
    expect(await readdir(folder)).toEqual(["pairs.jsonl"]);
    expect(await readFile(file, "utf8")).toBe("earlier");
  },
);
