import { expect, test } from "vitest";
import { empanel } from "./run.js";

test("redact changes nothing but what it removes", async () => {
  const text = "Write to\tbuyer@shop.example.net\r\nabout the bluebird launch.";
  expect(await empanel(["redact", "--remove", "bluebird"], text)).toEqual({
    code: 0,
    stdout: "Write to\t[EMAIL_1]\r\nabout the [REDACTED_1] launch.",
    stderr: "",
  });
});

test("redact --json gives the spans, and not what they held", async () => {
  const { stdout } = await empanel(["redact", "--json"], "To buyer@shop.example.net");
  expect(JSON.parse(stdout)).toEqual({
    text: "To [EMAIL_1]",
    spans: [{ start: 3, end: 25, category: "personal_data", placeholder: "[EMAIL_1]" }],
  });
});

test.each([
  [
    "text that it could misread",
    Buffer.from("buyer@shop.example.net", "utf16le"),
    "Save it as UTF-8",
  ],
  ["input past the limit", Buffer.alloc(2 ** 24 + 1, "a"), "16 MiB"],
])("redact prints none of %s", async (_, bytes, part) => {
  const result = await empanel(["redact"], bytes);
  expect(result).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining(part) });
});
