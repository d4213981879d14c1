import manifest from '../../package.json' with { type: 'json' }

export const { description, license, version } = manifest
