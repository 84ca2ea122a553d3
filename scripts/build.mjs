import { rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { build } from 'esbuild';
import { browserAssets } from './browser-assets.mjs';
import { licencesOf } from './licences.mjs';

const require = createRequire(import.meta.url);

/** Start-up would otherwise parse these and never use them. A library that moves one fails the build. */
const unusedCode = {
  name: 'unused-code',
  setup(bundler) {
    const notFound = new Set(['locales', 'validator']);
    const standIn = (part, contents) => () => {
      notFound.delete(part);
      return { contents };
    };
    bundler.onLoad(
      { filter: /zod.v4.locales.index\.js$/ },
      standIn('locales', 'export { default as en } from "./en.js";'),
    );
    // The MCP server's default validator, which src/mcp/adapters always replaces.
    bundler.onResolve({ filter: /ajv-provider\.js$/ }, ({ importer }) =>
      /sdk.dist.esm.server.index\.js$/.test(importer) ? { path: 'validator', namespace: 'unused' } : undefined,
    );
    bundler.onLoad(
      { filter: /^validator$/, namespace: 'unused' },
      standIn('validator', 'export let AjvJsonSchemaValidator;'),
    );
    bundler.onEnd(() => ({ errors: [...notFound].map((part) => ({ text: `The unused ${part} file has moved.` })) }));
  },
};

rmSync('dist', { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: ['src/leadline.ts'],
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  // These find a binary or their own files at run time. Unbundled, iconv-lite reads its large tables only on demand.
  external: ['libsql', 'apify', 'apify-client', 'proxy-agent', 'iconv-lite'],
  // Express's packages would each bring their own copy of this table.
  alias: { 'mime-db': createRequire(require.resolve('express')).resolve('mime-db') },
  // Names are kept, so that a logged stack can be read.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 400,
  legalComments: 'none',
  metafile: true,
  banner: {
    js: "import { createRequire as bundleRequire } from 'node:module'; const require = bundleRequire(import.meta.url);",
  },
  plugins: [browserAssets, unusedCode],
  logLevel: 'warning',
});
writeFileSync('dist/THIRD-PARTY-LICENCES.txt', licencesOf(metafile));
