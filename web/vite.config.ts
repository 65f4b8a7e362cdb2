import { defineConfig } from "vite";
import { compression } from "vite-plugin-compression2";

const SERVER = "http://127.0.0.1:4000";

export default defineConfig({
  plugins: [compression()],
  build: {
    outDir: "../dist/web",
    emptyOutDir: true,
    license: { fileName: "licenses.md" },
    // The content security policy admits no data: address.
    assetsInlineLimit: 0,
    // Libraries say "use client" for frameworks that render on a server.
    rolldownOptions: { checks: { moduleLevelDirective: false, pluginTimings: false } },
  },
  server: {
    proxy: {
      "/graphql": { target: SERVER, ws: true },
      "^/api/(?!.*\\.ts)": SERVER,
    },
  },
});
