/** Local files on their way to becoming materials. */
import { openAsBlob } from "node:fs";
import { access, constants, stat } from "node:fs/promises";
import { basename } from "node:path";
import mime from "mime";
import type { Client } from "../../client/client.js";
import { isTextual } from "../../engine/materials.js";
import { Failure } from "../errors.js";
import { UnreadableFile, unreadable } from "../offline/input.js";

export interface LocalFile {
  filename: string;
  mediaType: string;
  /** Read from the disk as it is sent. */
  blob: Blob;
}

export async function openFile(path: string): Promise<LocalFile> {
  try {
    await access(path, constants.R_OK);
    // A pipe has no size, and would be sent as empty.
    if (!(await stat(path)).isFile()) throw new UnreadableFile(path, "This is not a regular file.");
  } catch (error) {
    throw unreadable(path, error);
  }
  const blob = await openAsBlob(path);
  return { filename: basename(path), mediaType: await mediaTypeOf(path, blob), blob };
}

/** Reviewers are shown text inline, and the table lacks or mistakes much source code: `.ts` is a video. */
async function mediaTypeOf(path: string, blob: Blob): Promise<string> {
  const listed = mime.getType(path);
  if (listed && (isTextual(listed) || /^image\/|^application\/pdf$/.test(listed))) return listed;
  const isText = !/[\0\uFFFD]./su.test(await blob.slice(0, 8192).text());
  return isText ? "text/plain" : (listed ?? "application/octet-stream");
}

export async function uploadFile(client: Client, { blob, ...file }: LocalFile) {
  const { uploadId } = await client.upload(blob).catch((error: unknown) => {
    throw error instanceof Failure
      ? new Failure(`${file.filename}: ${error.message}`, error.code)
      : error;
  });
  return { ...file, uploadId };
}
