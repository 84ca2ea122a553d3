const layers =
  'http mcp cli agent web tools resources pipelines sources jobs leads rows geography crawler store apify base'.split(
    ' ',
  );

module.exports = {
  forbidden: [
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    ...layers.map((layer, index) => ({
      name: `${layer}-imports-point-down`,
      severity: 'error',
      from: { path: `^src/${layer}/` },
      to: { path: ['^src/[^/]+\\.ts$', ...layers.slice(0, index).map((above) => `^src/${above}/`)] },
    })),
    {
      name: 'only-adapters-import-mcp',
      severity: 'error',
      from: { path: '^src/', pathNot: '^src/mcp/adapters/' },
      to: { path: '@modelcontextprotocol/' },
    },
    {
      name: 'only-http-imports-express',
      severity: 'error',
      from: { path: '^src/', pathNot: '^src/http/' },
      to: { path: 'node_modules/(@types/)?express/' },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
