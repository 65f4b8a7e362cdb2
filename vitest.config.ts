import { availableParallelism, totalmem } from "node:os";
import { configDefaults, defineConfig } from "vitest/config";

// A worker may hold two embedded databases, of up to 900 MB each.
const WORKER_BYTES = 2 * 1024 ** 3;
const workersThatFit = Math.max(1, Math.floor(totalmem() / WORKER_BYTES));

export default defineConfig({
  // graphql ships two builds, and Vite would pick one that Node's own imports do not.
  resolve: { alias: [{ find: /^graphql$/, replacement: "graphql/index.js" }] },
  test: {
    include: ["test/**/*.test.ts"],
    exclude: [
      ...configDefaults.exclude,
      "test/browser/**",
      ...(process.env.EMPANEL_SHARED_DIR ? [] : ["test/conformance/**"]),
    ],
    globalSetup: "test/support/global-setup.ts",
    maxWorkers: Math.min(availableParallelism(), workersThatFit, 4),
    // These only bound a hang: a first start of the embedded database takes seconds.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
