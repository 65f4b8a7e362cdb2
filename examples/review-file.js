// An operator puts a file up for review by a campaign's reviewers, and waits for the outcome:
//
//   EMPANEL_TOKEN=<an operator's token> node examples/review-file.js CAMPAIGN FILE [MEDIA_TYPE]
import { openAsBlob } from "node:fs";
import { basename } from "node:path";
import { createClient } from "empanel/client";

const [campaign, file, mediaType = "text/plain"] = process.argv.slice(2);
const client = createClient({
  url: process.env.EMPANEL_URL ?? "http://127.0.0.1:4000",
  token: process.env.EMPANEL_TOKEN,
});

/** A refusal is data. This script has nothing to do about one but stop. */
function accepted(payload) {
  if (payload.userErrors.length > 0) throw new Error(payload.userErrors[0].message);
  return payload;
}

const filename = basename(file);
const { uploadId } = await client.upload(await openAsBlob(file));
const artifacts = [{ filename, mediaType, uploadId }];
const { subject } = accepted(
  await client.createSubject({ input: { campaign, title: filename, artifacts } }),
);

const after = await client.eventCursor();
const { process: review } = accepted(
  await client.startReview({ input: { protocol: "campaign-reviewer", subjectId: subject.id } }),
);

for await (const event of client.processEvents({ processId: review.id, after })) {
  if (!event.process.finishedAt) continue;
  console.log(event.process.outcome ?? event.process.status);
  process.exitCode = event.process.outcome === "ACCEPT" ? 0 : 1;
  break;
}
