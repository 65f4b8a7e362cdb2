/** The client without its table of operations, for callers who bring their own documents. */
import type { Arguments, Document, RootField } from "./documents.js";
import {
  type ClientOptions,
  download,
  post,
  type RequestOptions,
  type Upload,
  upload,
} from "./http.js";
import { subscribe, type SubscribeOptions } from "./subscribe.js";

export interface CoreClient {
  /** Runs a query or a mutation, and returns its `data`. */
  request: <Result = Record<string, unknown>, Variables = Record<string, unknown>>(
    document: Document<Result, Variables>,
    ...rest: Arguments<NoInfer<Variables>, RequestOptions>
  ) => Promise<Result>;
  /**
   * A subscription's events, across drops and restarts. The document must pass `after: $after` and
   * select `cursor`. Without `after`, it starts when the iteration does.
   */
  subscribe: <Result = Record<string, unknown>, Variables = Record<string, unknown>>(
    document: Document<Result, Variables>,
    ...rest: Arguments<NoInfer<Variables>, SubscribeOptions>
  ) => AsyncGenerator<RootField<Result>, void>;
  /** Sends a file's bytes ahead of the mutation that names it. */
  upload: (body: BodyInit, options?: RequestOptions) => Promise<Upload>;
  /** Fetches a material's `url`, or another path on the server, and leaves the body to stream. */
  download: (path: string, options?: RequestOptions) => Promise<Response>;
}

export const createCoreClient = (options: ClientOptions): CoreClient => ({
  request: (document, ...[variables, rest]) => post(options, document.toString(), variables, rest),
  subscribe: (document, ...[variables, rest]) =>
    subscribe(options, document.toString(), variables ?? {}, rest),
  upload: (body, rest) => upload(options, body, rest),
  download: (path, rest) => download(options, path, rest),
});
