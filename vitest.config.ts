import { defineConfig } from "vitest/config";

export default defineConfig({
  // graphql ships two builds, and Vite would pick one that Node's own imports do not.
  resolve: { alias: [{ find: /^graphql$/, replacement: "graphql/index.js" }] },
  test: {
    include: ["test/**/*.test.ts"],
    // These only bound a hang: a first start of the embedded database takes seconds.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
