import { recoverOperatorToken } from "../../server/recover.js";
import { readSettings, StartError } from "../../server/settings.js";
import { Failure } from "../errors.js";
import { note, type OutputOptions, printResult } from "../output.js";

export async function recover(options: OutputOptions): Promise<void> {
  try {
    const secret = await recoverOperatorToken(readSettings(process.env));
    note("This token is shown only once. The lost one works until you `empanel token revoke` it.");
    printResult(options, { secret }, secret);
  } catch (error) {
    throw error instanceof StartError ? new Failure(error.message) : error;
  }
}
