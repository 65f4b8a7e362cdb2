import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { Failure } from "../errors.js";
import { INDEX } from "./papers.js";
import { isShard } from "./shards.js";

async function git(dir: string, args: string[], paths: string[] = []): Promise<string> {
  const running = promisify(execFile)("git", ["-C", dir, ...args], { maxBuffer: Infinity });
  // If git ends without reading this, its exit status says why.
  running.child.stdin?.on("error", () => {}).end(paths.map((file) => `${file}\0`).join(""));
  try {
    return (await running).stdout;
  } catch (error) {
    const { stderr, message } = error as Error & { stderr?: string };
    const why = stderr?.trim() || message;
    throw new Failure(`The files are delivered, but git ${args[0]} failed: ${why}`, "GIT_FAILED");
  }
}

/** A folder that only lies inside some repository is not one, and nothing is committed there. */
export const isRepository = (dir: string): boolean => existsSync(path.join(dir, ".git"));

function isInRepository(dir: string): boolean {
  const parent = path.dirname(dir);
  return isRepository(dir) || (parent !== dir && isInRepository(parent));
}

/** Commits these files alone, whatever else is staged. Null if none of them has changed. */
export async function commit(
  dir: string,
  files: string[],
  message: string,
): Promise<string | null> {
  await git(dir, ["update-index", "--add", "--remove", "-z", "--stdin"], files);
  const staged = await git(dir, ["diff", "--cached", "--name-only", "--no-renames", "-z"]);
  // A shard that an earlier run deleted, and then failed to commit, is in no manifest any more.
  const isOurs = (file: string) =>
    files.includes(file) || (isShard(file) && !existsSync(path.join(dir, file)));
  const changed = staged.split("\0").filter(isOurs);
  if (changed.length === 0) return null;
  const only = ["--pathspec-from-file=-", "--pathspec-file-nul"];
  await git(dir, ["commit", "--quiet", "--message", message, ...only], changed);
  return (await git(dir, ["rev-parse", "HEAD"])).trim();
}

/** The records that some commit holds, on any branch, and that are no longer accepted. */
export async function departedInHistory(dir: string, accepted: string[]): Promise<string[]> {
  if (!isInRepository(path.resolve(dir))) return [];
  const plain = ["--format=", "--unified=0", "--no-color", "--no-ext-diff", "--text", "--root"];
  const log = await git(dir, ["log", "--all", "--full-history", "--patch", ...plain, "--", INDEX]);
  const departed = new Set(Array.from(log.matchAll(/^\+([^+\s]\S*)/gm), ([, id]) => id!));
  for (const id of accepted) departed.delete(id);
  return [...departed].sort();
}
