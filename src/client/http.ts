/** Requests over HTTP, where every failure is an `ApiError`. */
import { ApiError, dataOf, type Reply, unreachable } from "./errors.js";

export interface ClientOptions {
  /** The server's address, such as `http://127.0.0.1:4000`. */
  url: string;
  /** A function is asked before each request and each connection, so it can renew the token. */
  token?: string | (() => string | undefined | Promise<string | undefined>);
}

export interface RequestOptions {
  signal?: AbortSignal;
}

export interface Upload {
  /** Give it as a file's `uploadId`. */
  uploadId: string;
  sizeBytes: number;
  contentHash: string;
}

const GATEWAY_FAULTS = [502, 503, 504];

export async function credentialsOf({ token }: ClientOptions): Promise<{ authorization?: string }> {
  const secret = typeof token === "function" ? await token() : token;
  if (!secret) return {};
  // Otherwise `fetch` would refuse the header with a message that quotes it.
  if (!/^[ -~]+$/.test(secret))
    throw new ApiError("The token has characters that no token has.", "UNAUTHENTICATED");
  return { authorization: `Bearer ${secret}` };
}

async function send(
  options: ClientOptions,
  path: string,
  init: Omit<RequestInit, "headers"> & { headers?: Record<string, string>; duplex?: "half" },
): Promise<Response> {
  const url = new URL(path, options.url);
  if (url.origin !== new URL(options.url).origin)
    throw new ApiError(`The token is for ${options.url}, not ${url.origin}.`, "INVALID_INPUT");
  const headers = { ...init.headers, ...(await credentialsOf(options)) };
  return fetch(url, { ...init, headers }).catch((cause: unknown) => {
    init.signal?.throwIfAborted();
    throw unreachable(url.origin, cause);
  });
}

/** The body, if it is a JSON object. */
async function bodyOf<Body>(response: Response, signal?: AbortSignal): Promise<Partial<Body>> {
  const text = await response.text().catch((cause: unknown) => {
    signal?.throwIfAborted();
    throw unreachable(new URL(response.url).origin, cause);
  });
  try {
    return { ...JSON.parse(text) };
  } catch {
    return {};
  }
}

function foreignAnswer({ url, status }: Response): ApiError {
  const { origin } = new URL(url);
  return GATEWAY_FAULTS.includes(status)
    ? new ApiError(`${origin} is unavailable (HTTP ${status}). Retry shortly.`, "UNAVAILABLE")
    : new ApiError(
        `The answer from ${origin} (HTTP ${status}) is not Empanel's. Check the address.`,
        "BAD_ANSWER",
      );
}

async function problemOf(response: Response, signal?: AbortSignal): Promise<ApiError> {
  const { code, detail } = await bodyOf<{ code: string; detail: string }>(response, signal);
  return code && detail ? new ApiError(detail, code) : foreignAnswer(response);
}

export async function post<Result>(
  options: ClientOptions,
  query: string,
  variables: unknown,
  { signal }: RequestOptions = {},
): Promise<Result> {
  const response = await send(options, "/graphql", {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ query, variables }),
    signal,
  });
  const reply = await bodyOf<Reply<Result>>(response, signal);
  if (!reply.data && !reply.errors?.[0]?.message) throw foreignAnswer(response);
  return dataOf(reply);
}

export async function upload(
  options: ClientOptions,
  body: BodyInit,
  { signal }: RequestOptions = {},
): Promise<Upload> {
  const response = await send(options, "/api/uploads", {
    method: "POST",
    body,
    duplex: "half",
    // To follow a redirect, `fetch` would keep a copy of the whole body.
    redirect: "error",
    signal,
  });
  if (!response.ok) throw await problemOf(response, signal);
  const {
    upload_id: uploadId,
    size_bytes: sizeBytes = 0,
    content_hash: contentHash = "",
  } = await bodyOf<{ upload_id: string; size_bytes: number; content_hash: string }>(
    response,
    signal,
  );
  if (!uploadId) throw foreignAnswer(response);
  return { uploadId, sizeBytes, contentHash };
}

export async function download(
  options: ClientOptions,
  path: string,
  { signal }: RequestOptions = {},
): Promise<Response> {
  const response = await send(options, path, { signal });
  if (!response.ok) throw await problemOf(response, signal);
  return response;
}
