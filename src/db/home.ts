import type { DatabaseHome } from "./pool.js";
import { openPostgres } from "./postgres.js";

export interface HomeOptions {
  /** A PostgreSQL address. Without one, the embedded database in `dataDir` is used. */
  url?: string;
  dataDir: string;
  /** Told of faults that have no caller, such as the loss of an idle connection. */
  onError: (error: unknown) => void;
}

/** Connects to either database, and leaves its tables as they are. */
export async function openHome(
  { url, dataDir, onError }: HomeOptions,
  mustExist = false,
): Promise<DatabaseHome> {
  if (url) return openPostgres(url, onError);
  return (await import("./embedded.js")).openEmbedded(dataDir, onError, mustExist);
}
