import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { InputError } from '../../src-main/common/errors.ts'
import { updatePreferences } from '../../src-main/common/preferences.ts'
import { parseServerUrl } from '../../src-main/jobs/remote/address.ts'
import { getQueueSettings } from '../../src-main/queries/queueSettings.ts'
import { resolveQueueAddress } from '../../src-main/services/workers/settings.ts'
import { createScratchDirectory } from '../support/examples.ts'

process.env.WAVESIFT_CONFIG = createScratchDirectory()

test('an address is read as people write it', () => {
  expect(parseServerUrl(' lab:6380 ')).toEqual({ server: 'redis://lab:6380', password: '' })
  expect(parseServerUrl('rediss://ann:p%40ss@[::1]/2')).toEqual({
    server: 'rediss://ann@[::1]/2',
    password: 'p@ss',
  })
  expect(parseServerUrl('redis://:100%@x@lab')).toEqual({ server: 'redis://lab', password: '100%@x' })
  for (const text of ['', 'http://lab', 'redis://', 'redis://lab?password=x', 'redis://lab/queue'])
    expect(() => parseServerUrl(text)).toThrow(InputError)
})

test('no password, however it is typed, shows in the server or in a message', async () => {
  const noise = fc.string({ unit: fc.constantFrom(...'12:/?#@% \\a'), maxLength: 4 })
  await fc.assert(
    fc.property(fc.constantFrom('', 'ann'), noise, noise, (user, before, after) => {
      let shown: string
      try {
        shown = parseServerUrl(`redis://${user}:${before}secret${after}@lab:6379`).server
      } catch (error) {
        expect(error).toBeInstanceOf(InputError)
        shown = (error as Error).message
      }
      expect(shown).not.toContain('secret')
    }),
    { seed: 1, numRuns: 2000 },
  )
})

test('a saved password goes only to its own server, and never to the window', () => {
  updatePreferences({
    queue: { enabled: false, server: 'redis://lab', password: 'secret', folder: '/shared' },
  })
  expect(resolveQueueAddress({}).password).toBe('secret')
  expect(resolveQueueAddress({ server: 'lab' }).password).toBe('secret')
  expect(resolveQueueAddress({ server: 'other' }).password).toBe('')
  expect(getQueueSettings()).toEqual({
    enabled: false,
    server: 'redis://lab',
    folder: '/shared',
    hasPassword: true,
  })
})
