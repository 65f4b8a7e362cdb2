import { LRUCache } from "lru-cache";
import type { Protocol } from "../engine/process.js";
import { type Query, statement } from "./sql.js";

const LOAD = statement<Protocol>(
  "load_protocols",
  `SELECT id, title, "contentHash", document FROM "ReviewProtocol" WHERE id = ANY($1::text[])`,
);

/** Protocols never change, so each is read, and its rubrics compiled, once. */
export class ProtocolCache {
  private readonly cache = new LRUCache<string, Protocol>({ max: 1000 });

  peek(id: string): Protocol | undefined {
    return this.cache.get(id);
  }

  /** Returns a look-up that serves every one of the ids. */
  async load(query: Query, ids: string[]): Promise<(id: string) => Protocol> {
    const protocols = new Map(ids.map((id) => [id, this.cache.get(id)]));
    const missing = [...protocols.keys()].filter((id) => !protocols.get(id));
    for (const protocol of missing.length > 0 ? await query(LOAD, missing) : []) {
      protocols.set(protocol.id, protocol);
      this.cache.set(protocol.id, protocol);
    }
    return (id) => {
      const protocol = protocols.get(id);
      if (!protocol) throw new Error(`Protocol ${id} was not loaded.`);
      return protocol;
    };
  }
}
