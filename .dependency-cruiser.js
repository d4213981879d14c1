/** From the top down. A directory imports only from rows below its own. */
const LAYERS = [
  ['src-main/app', 'src-main/cli', 'src-renderer'],
  ['src-main/services'],
  ['src-main/queries'],
  ['src-main/store', 'src-main/jobs'],
  ['src-main/methods'],
  ['src-main/engine'],
  ['src-main/evaluation', 'src-main/formats'],
  ['src-main/dsp'],
  ['src-main/common'],
  ['src-preload/shared'],
  ['src-preload/contract'],
]

const createRule = (name, from, to) => ({ name, severity: 'error', from, to })
const matchDirectories = (directories) => ({ path: `^(${directories.join('|')})/` })

const layerRules = LAYERS.flatMap((row, index) =>
  row.map((directory) => {
    const forbidden = LAYERS.slice(0, index + 1)
      .flat()
      .filter((other) => other !== directory)
    return createRule(`layer-${directory}`, matchDirectories([directory]), matchDirectories(forbidden))
  }),
)

export default {
  forbidden: [
    ...layerRules,
    createRule('no-cycle', {}, { circular: true }),
    createRule('no-unresolved-source', {}, { couldNotResolve: true, path: '^\\.' }),
    createRule(
      'no-sibling-service',
      { path: '^src-main/services/([^/]+)/' },
      { path: '^src-main/services/', pathNot: '^src-main/services/$1/' },
    ),
    createRule('renderer-without-main', { path: '^src-renderer/' }, { path: '^src-(main/|preload/[^/]+$)' }),
    createRule('portable-without-node', { path: '^src-(renderer|preload)/' }, { dependencyTypes: ['core'] }),
    createRule(
      'electron-only-in-app',
      { pathNot: '^(src-main/app/[^/]+|src-preload/bridge\\.ts)$' },
      { path: '^node_modules/electron/' },
    ),
  ],
  options: { tsPreCompilationDeps: true, doNotFollow: { path: 'node_modules' } },
}
