import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses let the page work under a proxy's subpath.
  base: "./",
  build: {
    outDir: "../../server/rollbook_server/static",
    emptyOutDir: true,
    modulePreload: { polyfill: false },
  },
});
