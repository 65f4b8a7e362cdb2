/** The official MCP client, on either protocol revision. */
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { onTestFinished } from "vitest";
import type { Deployment } from "./deployment.js";

export const REVISIONS = ["2025-11-25", "2026-07-28"] as const;
export type Revision = (typeof REVISIONS)[number];

export async function connectMcp(app: Deployment, token: string | undefined, revision: Revision) {
  const client = new Client(
    { name: "test", version: "1" },
    revision === "2026-07-28" ? { versionNegotiation: { mode: "auto" } } : {},
  );
  const requestInit = { headers: token ? { authorization: `Bearer ${token}` } : undefined };
  await client.connect(
    new StreamableHTTPClientTransport(new URL("/mcp", app.url()), { requestInit }),
  );
  onTestFinished(() => client.close());
  // From here on, the client holds each result to its tool's output schema.
  const { tools } = await client.listTools();

  /** The result, or else `{ refused }`. */
  async function call(name: string, input: Record<string, unknown> = {}): Promise<any> {
    const result: any = await client.callTool({ name, arguments: input });
    return result.isError
      ? { refused: JSON.parse(result.content[0].text) }
      : result.structuredContent;
  }
  return { client, tools, call };
}
