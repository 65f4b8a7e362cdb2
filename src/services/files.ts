/** Files on their way in: inline in a request, or uploaded beforehand. */
import { z } from "zod";
import { type Content, writeContent } from "../db/content.js";
import { newId } from "../db/ids.js";
import type { Transaction } from "../db/store.js";
import { artifactUri } from "../engine/materials.js";
import { refuse } from "../engine/refusal.js";
import { type App, type Context, currentTime, type SignedInContext } from "./context.js";
import { RequestError } from "./errors.js";
import { line, reference, text } from "./inputs.js";
import { requireScope } from "./use-case.js";

export const MAX_FILES = 200;
export const MAX_PENDING_UPLOADS = 1000;
const UPLOAD_LIFE_MS = 24 * 3_600_000;

export const fileFields = {
  filename: line(255).regex(/^\P{Cc}*$/u, "it cannot contain control characters"),
  // It becomes a Content-Type header.
  mediaType: text(200).regex(
    /^[\w.+-]+\/[\w.+-]+( *;[ -~]*)?$/,
    "give a media type such as text/plain",
  ),
  text: z.string().nullish(),
  // Most encoders wrap their lines.
  base64: z
    .string()
    .overwrite((sent) => sent.replaceAll(/\s/g, ""))
    .pipe(z.base64("this is not valid base64"))
    .nullish(),
  uploadId: reference.nullish(),
};

export type FileInput = z.output<z.ZodObject<typeof fileFields>>;

const tooLarge = ({ settings }: App): string =>
  `A file can be at most ${settings.maxArtifactBytes} bytes (EMPANEL_MAX_ARTIFACT_BYTES).`;

/** Stores a file's bytes, or takes over its upload, and returns the columns of its material. */
export async function storeFile(
  context: SignedInContext,
  tx: Transaction,
  file: FileInput,
  path: string,
): Promise<Content & Pick<FileInput, "filename" | "mediaType">> {
  const { filename, mediaType, uploadId } = file;
  if ([file.text, file.base64, uploadId].filter((source) => source != null).length !== 1) {
    refuse("INVALID_INPUT", "Give exactly one of text, base64 and uploadId.", path);
  }
  if (uploadId != null)
    return { filename, mediaType, ...(await takeUpload(context, tx, uploadId, path)) };
  const bytes =
    file.base64 == null ? Buffer.from(file.text ?? "") : Buffer.from(file.base64, "base64");
  if (bytes.length > context.settings.maxArtifactBytes)
    refuse("INVALID_INPUT", tooLarge(context), path);
  return { filename, mediaType, ...(await writeContent(tx.query, newId("upl"), [bytes])) };
}

export function artifactRow(subjectId: string, file: Awaited<ReturnType<typeof storeFile>>) {
  const id = newId("art");
  return {
    ...file,
    id,
    subjectId,
    kind: "artifact" as const,
    key: id,
    resourceUri: artifactUri(id),
  };
}

async function takeUpload(
  { caller }: SignedInContext,
  { prisma }: Transaction,
  contentId: string,
  path: string,
): Promise<Content> {
  const where = { contentId, uploaderId: caller.id };
  const {
    sizeBytes,
    contentHash,
    excerpt = null,
  } = (await prisma.upload.findFirst({ where })) ?? {};
  if (
    sizeBytes == null ||
    !contentHash ||
    (await prisma.upload.deleteMany({ where })).count === 0
  ) {
    refuse(
      "NOT_FOUND",
      "You have no such upload. One can be used once, within 24 hours.",
      `${path}/uploadId`,
    );
  }
  return { contentId, sizeBytes, contentHash, excerpt };
}

/** Takes a stream of bytes, to be named as a file's `uploadId`. */
export async function upload(
  context: Context,
  body: AsyncIterable<Buffer>,
  declaredBytes = 0,
): Promise<Content> {
  requireScope(context, ["contribute", "operate"]);
  const { prisma, query } = context.store;
  const checkSize = (bytes: number) => {
    if (bytes > context.settings.maxArtifactBytes)
      throw new RequestError("LIMIT_EXCEEDED", tooLarge(context));
  };
  async function* bounded(): AsyncGenerator<Buffer> {
    let received = 0;
    for await (const piece of body) {
      checkSize((received += piece.length));
      yield piece;
    }
  }

  checkSize(declaredBytes);
  // The row comes first, so that the sweep finds the chunks of an upload that broke off.
  const contentId = await beginUpload(context);
  const content = await writeContent(query, contentId, bounded());
  await prisma.upload.update({ where: { contentId }, data: content });
  return content;
}

function beginUpload(context: SignedInContext): Promise<string> {
  const uploaderId = context.caller.id;
  return context.store.transaction(async ({ prisma }) => {
    // Not the user's row, for which their claims would wait.
    await prisma.$executeRaw`SELECT pg_advisory_xact_lock(hashtext(${`empanel upload ${uploaderId}`}))`;
    if ((await prisma.upload.count({ where: { uploaderId } })) >= MAX_PENDING_UPLOADS) {
      throw new RequestError(
        "TOO_MANY_REQUESTS",
        `A user can have at most ${MAX_PENDING_UPLOADS} unused uploads. Use some, or wait: each lapses after 24 hours.`,
      );
    }
    const contentId = newId("upl");
    await prisma.upload.create({
      data: { contentId, uploaderId, createdAt: currentTime(context) },
    });
    return contentId;
  });
}

export async function sweepUploads({ store, clock }: App): Promise<void> {
  const before = new Date(clock.now() - UPLOAD_LIFE_MS);
  await store.prisma.$executeRaw`
    WITH abandoned AS (DELETE FROM "Upload" WHERE "createdAt" < ${before} RETURNING "contentId")
    DELETE FROM "Chunk" WHERE "contentId" IN (SELECT "contentId" FROM abandoned)`;
}
