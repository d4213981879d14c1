import { beforeAll, describe, expect, test } from 'vitest'
import { evaluateCapture, getVerdictName, readIsmManifest } from '../../bench/quality/bursts/ism.ts'
import { OFF_AIR_CAPTURES } from '../../bench/quality/bursts/offAir.ts'
import { openCapture, scanWithStarter } from '../../bench/quality/bursts/realCaptures.ts'
import { startBackend } from '../../src-main/engine/backend.ts'
import { createScratchDirectory } from '../support/examples.ts'
import { getSharedDataPath, hasSharedData } from '../support/sharedData.ts'

/** A known fault: in these, a shift of the file gives a class to one box of clutter. */
const UNSTABLE_CLUTTER = ['Kerui-Security/g109', 'CurrentCost-EnviR/g035']
const scratch = createScratchDirectory()
beforeAll(startBackend)

describe.skipIf(!hasSharedData)('real captures', () => {
  test.each([
    'Bresser-5in1/g017',
    'AmbientWeather-WH31E/g009',
    'Kerui-Security/g109',
    'Sefis-M3/g222',
    'LaCrosse-TX29IT/g116',
    'HT680-Remote/g101',
    'Thermor-DG950/g208',
    'Revolt-NC5462/g190',
    'Nexus-T/g147',
    'Digitech-XC0324/g041',
    'Citroen/g215',
    'Oil-SonicStd/g160',
    'DirecTV-RC66RX/g047',
    'CurrentCost-EnviR/g035',
  ])('%s has its modulation and symbol rate, wherever the file starts', async (name) => {
    const capture = readIsmManifest(getSharedDataPath('ism')).find(({ path }) => path.startsWith(name))
    const source = await openCapture(getSharedDataPath('ism', capture.path), scratch)
    const result = evaluateCapture(capture, source, scanWithStarter)
    expect(result).toMatchObject({
      name: capture.modulation,
      hasAbsentClass: false,
      hasStablePacket: true,
    })
    if (!UNSTABLE_CLUTTER.includes(name)) expect(result.hasStableClasses).toBe(true)
    expect(result.bursts.length).toBeLessThan(30)
    if (capture.symbolRateHz) expect(Math.abs(result.rateRatio - 1)).toBeLessThan(0.1)
  })

  test.each(OFF_AIR_CAPTURES)(
    '$path is $expected',
    async ({ path, expected, burstCount, symbolRateHz, options }) => {
      const source = await openCapture(getSharedDataPath(path), scratch, options)
      const bursts = scanWithStarter(source)
      const matches = bursts.filter((burst) => getVerdictName(burst) === expected)
      expect(matches.length).toBeGreaterThan(0)
      expect(bursts.filter(({ verdict, label }) => verdict === 'known' && label !== expected)).toEqual([])
      if (burstCount) expect(bursts).toHaveLength(burstCount)
      if (symbolRateHz)
        expect((matches[0].measurements.symbolRate * source.sampleRate) / symbolRateHz).toBeCloseTo(1, 1)
    },
  )
})
