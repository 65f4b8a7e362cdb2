/** What `empanel/client` exports. */
export { type Client, createClient } from "./client.js";
export { type CoreClient, createCoreClient } from "./core.js";
export type { Document } from "./documents.js";
export { ApiError, isOutage } from "./errors.js";
export * from "./generated/graphql.js";
export type { ClientOptions, RequestOptions, Upload } from "./http.js";
export { pages } from "./pages.js";
export type { ConnectionState, SubscribeOptions } from "./subscribe.js";
