import { client } from "./transport";

/** Gives the `uploadId` for an artifact. */
export const upload = async (file: Blob): Promise<string> => (await client.upload(file)).uploadId;

export function save(content: BlobPart, filename: string): void {
  // A blob's address has the console's origin, so it never gets a type that a browser would run.
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: filename }).click();
  URL.revokeObjectURL(href);
}

export async function download(path: string, filename: string): Promise<void> {
  save(await (await client.download(path)).blob(), filename);
}
