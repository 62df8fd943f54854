import { defineConfig } from "vite";
import { gameIcons } from "./scripts/icons.js";
import { licences } from "./scripts/licences.js";

export default defineConfig({
  // Relative addresses let the page work under a proxy's subpath.
  base: "./",
  plugins: [gameIcons(), licences()],
  build: {
    outDir: "../../server/rollbook_server/static",
    emptyOutDir: true,
    // The oldest browsers that docs/app.md names.
    target: ["chrome117", "firefox125", "safari17"],
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    // A request's headers outweigh a tiny file. Larger ones would be merged with unrelated pages.
    rollupOptions: { output: { experimentalMinChunkSize: 1000 } },
  },
});
