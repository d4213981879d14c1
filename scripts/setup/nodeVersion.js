// Imported first by both entry points. The set-up modules avoid recent syntax so that an older Node reaches this check.
const MIN_NODE_MAJOR = 26

if (parseInt(process.versions.node) < MIN_NODE_MAJOR) {
  console.error(
    `Wavesift requires Node ${MIN_NODE_MAJOR} or later; ${process.execPath} is ${process.versions.node}. ` +
      'Install it from https://nodejs.org.',
  )
  process.exit(1)
}
