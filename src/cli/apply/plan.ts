/** The changes that would bring a server in line with a file, gathered by reading alone. */
import { isDeepStrictEqual } from "node:util";
import type { Client } from "../../client/client.js";
import type { RefusedFragment } from "../../client/generated/graphql.js";
import type { Problem } from "../../engine/json.js";
import type { ProtocolDocument } from "../../engine/language/document.js";
import { show } from "../../engine/language/wording.js";
import { accepted } from "../answers.js";
import { lookUpOrganization } from "../operator/find.js";

export interface Change {
  action: "create" | "update" | "add" | "publish";
  what: string;
  make: () => Promise<unknown>;
}

/** Something that the file names. If it is still to be made, it gets its id then. */
export interface Named {
  id?: string;
}

export interface NamedProtocol extends Named {
  document: ProtocolDocument;
  yanked: boolean;
}

type Sending = Promise<{ userErrors: RefusedFragment[] }>;

export class Plan {
  readonly changes: Change[] = [];
  readonly problems: Problem[] = [];
  /** Access that the server grants and the file does not list. */
  readonly unlisted: string[] = [];
  /** Of new users, by handle. */
  readonly tokens = new Map<string, string>();
  readonly users = new Map<string, Named>();
  readonly organizations = new Map<string, Named>();
  readonly campaigns = new Map<string, { retired: boolean }>();
  /** Null for one whose faults are already among the problems. */
  readonly protocols = new Map<string, NamedProtocol | null>();

  constructor(
    readonly client: Client,
    /** What the file's paths are relative to. */
    readonly folder: string,
  ) {}

  fault(path: string, message: string): void {
    this.problems.push({ path, message });
  }

  change(action: Change["action"], what: string, send: () => Sending): void {
    this.changes.push({ action, what, make: () => accepted(send()) });
  }

  /** A field that the file leaves out stays as it is. */
  update<Fields extends object>(
    what: string,
    current: object,
    wanted: Fields,
    send: (fields: Fields) => Sending,
  ): void {
    const keys = Object.entries(wanted)
      .filter(
        ([key, value]) =>
          value !== undefined && !isDeepStrictEqual(value, Reflect.get(current, key)),
      )
      .map(([key]) => key);
    if (keys.length > 0) this.change("update", `${what}: ${keys.join(", ")}`, () => send(wanted));
  }

  async members(
    path: string,
    role: string,
    wanted: string[] | undefined,
    current: { id: string; handle: string }[],
    add: (userId: string) => Sending,
  ): Promise<void> {
    if (!wanted) return;
    const held = new Set<string | undefined>(current.map(({ id }) => id));
    const listed = new Set<string>();
    for (const [index, name] of wanted.entries()) {
      const user = await this.user(`${path}/${index}`, name);
      if (!user || listed.has(user.id ?? name)) continue;
      listed.add(user.id ?? name);
      if (!held.has(user.id)) this.change("add", `${name} as ${role}`, () => add(user.id ?? name));
    }
    for (const { id, handle } of current) {
      if (!listed.has(id)) this.unlisted.push(`${handle} as ${role}`);
    }
  }

  user(path: string, user: string) {
    return this.find(this.users, path, "user", user, () => this.client.getUser({ user }));
  }

  organization(path: string, name: string) {
    return this.find(this.organizations, path, "organization", name, () =>
      lookUpOrganization(this.client, name),
    );
  }

  campaign(path: string, campaign: string) {
    return this.find(this.campaigns, path, "campaign", campaign, () =>
      this.client.getCampaign({ campaign }),
    );
  }

  protocol(path: string, protocol: string) {
    return this.find(
      this.protocols,
      path,
      "protocol",
      protocol,
      async () => (await this.client.reviewProtocol({ protocol })) as NamedProtocol | null,
    );
  }

  private async find<Thing>(
    known: Map<string, Thing>,
    path: string,
    noun: string,
    name: string,
    lookUp: () => Promise<NoInfer<Thing> | null | undefined>,
  ): Promise<Thing | undefined> {
    if (known.has(name)) return known.get(name);
    const thing = await lookUp();
    if (thing) known.set(name, thing);
    else this.fault(path, `There is no ${noun} ${show(name)}, in this file or on the server.`);
    return thing ?? undefined;
  }
}
