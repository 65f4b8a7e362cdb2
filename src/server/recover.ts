/** For an operator who has lost every token. Access to the database is their proof. */
import { systemClock } from "../db/clock.js";
import { DatabaseStartError, openDatabase } from "../db/database.js";
import { addRecoveryToken } from "../services/first-start.js";
import { createLog } from "./log.js";
import { type Settings, StartError } from "./settings.js";

export async function recoverOperatorToken(settings: Settings): Promise<string> {
  const log = createLog(settings.logLevel);
  const database = await openDatabase({
    url: settings.databaseUrl,
    dataDir: settings.dataDir,
    onError: (err) => log.error({ err }, "database fault"),
    asItIs: true,
  }).catch((error: unknown) => {
    throw error instanceof DatabaseStartError ? new StartError(error.message) : error;
  });
  try {
    const secret = await addRecoveryToken(database.prisma, systemClock);
    if (secret) return secret;
    throw new StartError(
      "No server has started on this database. `empanel serve` prints its first token.",
    );
  } finally {
    await database.close();
  }
}
