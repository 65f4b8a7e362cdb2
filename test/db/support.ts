import { onTestFinished } from "vitest";
import { type Database, DatabaseStartError, openDatabase } from "../../src/db/database.js";
import { type FreshDatabase, freshDatabase } from "../support/database.js";

type Place = Pick<FreshDatabase, "url" | "dataDir">;

/** A fresh database that is dropped when the test ends. */
export async function place(create = freshDatabase): Promise<FreshDatabase> {
  const fresh = await create();
  onTestFinished(() => fresh.drop());
  return fresh;
}

/** Opens a database until the test ends. */
export async function open(
  where: Place,
  onError: (error: unknown) => void = console.error,
): Promise<Database> {
  const database = await openDatabase({ ...where, onError });
  onTestFinished(() => database.close());
  return database;
}

/** The line that the operator reads when a start is refused. */
export async function refusal(where: Place): Promise<string> {
  const error = await open(where).catch((thrown: unknown) => thrown);
  if (!(error instanceof DatabaseStartError) || error.message.includes("\n")) {
    throw new Error("Expected a DatabaseStartError of one line", { cause: error });
  }
  return error.message;
}

/** The first column of the first row. */
export async function scalar({ pool }: Pick<Database, "pool">, text: string): Promise<any> {
  return (await pool.query({ text, rowMode: "array" })).rows[0]?.[0];
}
