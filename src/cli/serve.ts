import { startServer } from "../server/server.js";
import { readSettings, StartError } from "../server/settings.js";

export async function serve(): Promise<void> {
  // Listening from the outset lets a first start finish, and show its token, before it stops.
  const signalled = new Promise((resolve) => process.on("SIGTERM", resolve).on("SIGINT", resolve));
  try {
    const server = await startServer(readSettings(process.env));
    if (server.newOperatorToken) {
      console.log(`Operator token, shown only this once: ${server.newOperatorToken}`);
      console.log(
        `Sign in to the console with it: ${server.url}/#token=${server.newOperatorToken}`,
      );
    }
    console.log(`Empanel is ready at ${server.url}/graphql`);
    await signalled;
    await server.stop();
  } catch (error) {
    if (!(error instanceof StartError)) throw error;
    console.error(error.message);
    process.exitCode = 1;
  }
}
