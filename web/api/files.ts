import { unreachable } from "../../src/client/errors";
import { currentToken } from "./session";
import { ApiError, client } from "./transport";

interface UploadOptions {
  signal: AbortSignal;
  /** Gets the share that has been sent, from 0 to 1. */
  onProgress: (share: number) => void;
}

/** Gives the `uploadId` for an artifact. The client's `fetch` cannot report progress. */
export async function upload(file: Blob, { signal, onProgress }: UploadOptions): Promise<string> {
  const token = await currentToken();
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open("POST", "/api/uploads");
    request.responseType = "json";
    request.setRequestHeader("authorization", `Bearer ${token}`);
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / (total || 1));
    request.onerror = () => reject(unreachable(location.origin));
    request.onabort = () => reject(signal.reason);
    request.onload = () => {
      const { upload_id: uploadId, detail, code } = request.response ?? {};
      if (uploadId) resolve(uploadId);
      else reject(new ApiError(detail ?? `The upload was refused (HTTP ${request.status}).`, code));
    };
    signal.addEventListener("abort", () => request.abort());
    request.send(file);
  });
}

export function save(content: BlobPart, filename: string): void {
  // A blob's address has the console's origin, so it never gets a type that a browser would run.
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: filename }).click();
  URL.revokeObjectURL(href);
}

export async function download(path: string, filename: string): Promise<void> {
  save(await (await client.download(path)).blob(), filename);
}
