import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import type { TestProject } from "vitest/node";

declare module "vitest" {
  export interface ProvidedContext {
    /** A folder for this run alone, removed when the run ends. */
    scratchDir: string;
  }
}

const SETTING = /^(DATABASE_URL$|EMPANEL_(?!SHARED_DIR$)|ANTHROPIC_)/;

export default async function setup(project: TestProject): Promise<() => Promise<void>> {
  // Workers and their children inherit this, so no test reaches a developer's own data or key.
  for (const name of Object.keys(process.env)) if (SETTING.test(name)) delete process.env[name];

  const scratchDir = await mkdtemp(path.join(tmpdir(), "empanel-test-"));
  project.provide("scratchDir", scratchDir);
  return () => rm(scratchDir, { recursive: true, force: true });
}
