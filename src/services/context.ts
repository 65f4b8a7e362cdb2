import type { Logger } from "pino";
import type { Account } from "../db/accounts.js";
import type { Clock } from "../db/clock.js";
import type { Feed } from "../db/feed.js";
import type { Store } from "../db/store.js";
import type { ModelTable } from "../engine/language/models.js";
import type { Viewer } from "../engine/visibility.js";
import type { Counters } from "./counters.js";
import type { Provider } from "./hosted/provider.js";
import type { Identity, Issuer } from "./issuer.js";
import type { Loaders } from "./loaders.js";
import type { Quotas } from "./quotas.js";
import type { Redactor } from "./rlhf/redactor.js";
import type { TokenKey } from "./rlhf/token-key.js";

export interface ServiceSettings {
  maxLiveClaims: number;
  maxArtifactBytes: number;
  maxUserStreams: number;
  maxAnonymousStreams: number;
  eventRetentionDays: number;
  models: ModelTable;
  hostedConcurrency: number;
  hostedTextBytes: number;
  /** In CIDR form. Webhooks may go there, although the addresses are not public. */
  webhookNetworks: string[];
}

/** What all requests to one instance share. */
export interface App {
  store: Store;
  feed: Feed;
  clock: Clock;
  counters: Counters;
  load: Loaders;
  log: Logger;
  issuer: Issuer | undefined;
  provider: Provider;
  quotas: Quotas;
  redactor: Redactor;
  tokenKey: TokenKey;
  settings: ServiceSettings;
}

/** What a caller signed in with. */
export type Credential = { tokenHash: string } | Identity;

export interface Caller extends Viewer {
  tokenId: Account["tokenId"];
  scopes: Account["scopes"];
  roles: Account["roles"];
  credential: Credential;
  /** The event log's position when the request began. */
  position: number;
  /** Set while the sign-in rests on memory, which may be behind the log. `useCase` confirms it. */
  recalled?: number;
}

export interface Context extends App {
  caller: Caller;
}

export interface SignedInContext extends Context {
  caller: Caller & { id: string };
}

export const currentTime = ({ clock }: Pick<App, "clock">): Date => new Date(clock.now());
