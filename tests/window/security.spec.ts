// Electron's security checklist, on the real app. Every guard is aimed at one loopback server, started here.
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { z } from 'zod'
import { contract } from '../../src-preload/contract/index.ts'
import { expect, test } from './support/fixture.ts'

test('the page is confined, and main checks every call', async ({ app }) => {
  let connections = 0
  const server = createServer((_request, response) => response.end('<title>Elsewhere</title>'))
  await once(
    server
      .on('connection', () => connections++)
      .listen(0, '127.0.0.1')
      .unref(),
    'listening',
  )
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`
  const page = await app.start()
  const home = page.url()
  const window = await app.electron.browserWindow(page)

  await test.step('it is sandboxed and isolated, and sees only the bridge', async () => {
    expect(
      await window.evaluate(({ webContents }: any) => webContents.getLastWebPreferences()),
    ).toMatchObject({
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      nodeIntegrationInSubFrames: false,
      webSecurity: true,
      allowRunningInsecureContent: false,
      experimentalFeatures: false,
      enableBlinkFeatures: '',
      webviewTag: false,
    })
    expect(home).toBe('wavesift://app/index.html')
    expect(await page.evaluate('[typeof require, typeof process]')).toEqual(['undefined', 'undefined'])
    expect(await page.evaluate('Object.keys(wavesift)')).toEqual(['call', 'admitFiles', 'listen'])
  })

  await test.step('every call refuses arguments of the wrong shape', async () => {
    const attempts: [string, unknown][] = [
      ['toString', {}],
      ['__proto__', {}],
    ]
    for (const [name, { args }] of Object.entries(contract)) {
      attempts.push([name, null], [name, 'text'])
      const schema = z.toJSONSchema(args, { io: 'input', unrepresentable: 'any' })
      expect(schema.additionalProperties, name).toBe(false)
      expect(JSON.stringify(schema), `${name} takes a path`).not.toMatch(/"paths?":/)
    }
    const fields = Object.entries(contract).flatMap(([name, { args }]) =>
      Object.entries(args.shape).map(([key, field]) => ({ name, key, field: field as z.ZodType })),
    )
    // No field takes just anything.
    expect(fields.filter(({ field }) => field.safeParse(Symbol()).success)).toEqual([])
    attempts.push(...Object.keys(contract).map((name): [string, unknown] => [name, { stray: true }]))
    const answered = await page.evaluate(async (attempts) => {
      const kinds = []
      for (const [name, args] of attempts)
        kinds.push([name, (await (globalThis as any).wavesift.call(name, args)).failure?.kind])
      return kinds
    }, attempts)
    expect(answered).toEqual(attempts.map(([name]) => [name, 'input']))

    const call = (name: string, args: object) =>
      page.evaluate(`wavesift.call('${name}', ${JSON.stringify(args)})`)
    expect(await call('jobs.list', {})).toEqual({ ok: true, value: [] })
    expect(await call('library.preview', { files: [crypto.randomUUID()], options: {} })).toMatchObject({
      failure: { message: 'The file token is unknown. Choose the file again.' },
    })
    expect(await call('desktop.openRecent', { folder: app.directory })).toMatchObject({
      failure: { message: 'That is not a recent workspace.' },
    })
    expect(await page.evaluate(`wavesift.admitFiles([new File([], 'made-up.npz')])`)).toMatchObject({
      ok: false,
    })
  })
  expect(app.errors).toEqual([])

  await test.step('the content policy stops inline script, eval, and loads from elsewhere', async () => {
    const stopped = await page.evaluate(async (address) => {
      const violation = (provoke: () => unknown) =>
        new Promise((resolve) => {
          const report = (event: SecurityPolicyViolationEvent) => resolve(event.effectiveDirective)
          document.addEventListener('securitypolicyviolation', report, { once: true })
          provoke()
        })
      const add = (tag: string, properties: object) => () =>
        document.head.append(Object.assign(document.createElement(tag), properties))
      return [
        await violation(add('script', { text: 'window.ran = true' })),
        await violation(() => setTimeout('window.ran = true')),
        await violation(add('script', { src: address })),
        await violation(add('img', { src: address })),
        await violation(add('iframe', { src: address })),
        await violation(() => fetch(address).catch(() => undefined)),
        'ran' in window,
      ]
    }, address)
    expect(stopped).toEqual([
      'script-src-elem',
      'script-src',
      'script-src-elem',
      'img-src',
      'frame-src',
      'connect-src',
      false,
    ])
  })

  await test.step('permissions are denied', async () => {
    const states = await page.evaluate(async () => {
      const names = ['notifications', 'geolocation', 'camera', 'microphone', 'clipboard-read', 'midi']
      const queried = names.map(async (name) => (await navigator.permissions.query({ name } as never)).state)
      return [await Notification.requestPermission(), ...(await Promise.all(queried))]
    })
    expect(new Set(states)).toEqual(new Set(['denied']))
  })

  await test.step('under the policy, the session reaches no server and no file but its own', async () => {
    const outside = pathToFileURL(resolve('out/main/app.js')).href
    const urls = [
      home,
      address,
      outside,
      'wavesift://app/../main/app.js',
      'wavesift://app/..%2Fmain%2Fapp.js',
    ]
    const outcomes = await app.electron.evaluate(async ({ session }, urls) => {
      const outcome = (url: string, from = session.defaultSession) =>
        from.fetch(url).then(
          ({ status }) => status,
          ({ message }) => message,
        )
      // A session with no filter shows that Chromium itself resolves nothing.
      return Promise.all([
        ...urls.map((url) => outcome(url)),
        outcome(urls[1], session.fromPartition('bare')),
      ])
    }, urls)
    expect(outcomes).toEqual([200, 'net::ERR_BLOCKED_BY_CLIENT', 403, 404, 404, 'net::ERR_NAME_NOT_RESOLVED'])
    expect(
      await window.evaluate(({ webContents }) => webContents.session.getSpellCheckerLanguages()),
    ).toEqual([])
  })

  await test.step('another window with the same bridge is not answered', async () => {
    const answer = await app.electron.evaluate(
      async ({ BrowserWindow }, [home, preload]) => {
        const other = new BrowserWindow({ show: false, webPreferences: { preload } })
        await other.loadURL(home.replace('index', 'missing'))
        const asking = `wavesift.call('jobs.list', {}).catch((error) => error.message)`
        return other.webContents.executeJavaScript(asking).finally(() => other.destroy())
      },
      [home, join(resolve('out'), 'preload', 'bridge.cjs')],
    )
    expect(answer).toContain('No handler registered')
  })

  await test.step('there is no new window and no navigation, and a foreign page would not be answered', async () => {
    const outcome = await window.evaluate(async ({ webContents }, address) => {
      const opened = await webContents.executeJavaScript(`window.open('${address}') !== null`, true)
      const attempt = new Promise<any>((resolve) => webContents.once('will-frame-navigate', resolve))
      await webContents.executeJavaScript(`location.href = '${address}'`, true)
      const stayed = (await attempt).defaultPrevented
      // Only main can do this.
      await webContents.loadURL('data:text/html,')
      return { opened, stayed, answer: await webContents.executeJavaScript(`wavesift.call('jobs.list', {})`) }
    }, address)
    expect(outcome).toMatchObject({
      opened: false,
      stayed: true,
      answer: { ok: false, failure: { message: 'The sender is not the page of Wavesift.' } },
    })
  })

  expect(connections).toBe(0)
  expect(await (await fetch(address)).text()).toContain('Elsewhere')
  server.close()
  expect(app.errors.splice(0).filter((error) => !/Content Security Policy/.test(error))).toEqual([])
})
