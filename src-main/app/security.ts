import { app, protocol, type Session, type WebPreferences } from 'electron'
import { readFile } from 'node:fs/promises'
import { extname, join } from 'node:path'

const SCHEME = 'wavesift'
export const ORIGIN = `${SCHEME}://app`

/** Naive UI and ECharts write style elements and attributes, so only styles may be inline. */
const CONTENT_POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "connect-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self' data:",
  "img-src 'self' data: blob:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ')

const MEDIA_TYPES: Partial<Record<string, string>> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.wasm': 'application/wasm',
  '.css': 'text/css',
  '.woff2': 'font/woff2',
}

export const SANDBOX_WEB_PREFERENCES = {
  sandbox: true,
  contextIsolation: true,
  nodeIntegration: false,
  spellcheck: false,
} satisfies WebPreferences

/** Must be called before the app is ready. */
export function hardenApp(): void {
  // Disables DNS resolution and proxy detection for every Chromium component.
  app.commandLine.appendSwitch('host-resolver-rules', 'MAP * ~NOTFOUND')
  app.commandLine.appendSwitch('no-proxy-server')
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true, supportFetchAPI: true } },
  ])
  app.on('web-contents-created', (_event, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }))
    contents.on('will-frame-navigate', (event) => event.preventDefault())
    contents.on('will-attach-webview', (event) => event.preventDefault())
    // Neither the content policy nor a request filter covers WebRTC.
    contents.setWebRTCIPHandlingPolicy('disable_non_proxied_udp')
  })
}

/** Serves `directory` at ORIGIN, and denies the session all other files, network access and permissions. */
export function hardenSession(session: Session, directory: string): void {
  session.protocol.handle(SCHEME, async ({ url }) => {
    // The URL parser has resolved every "..", and the path is not decoded, so it stays inside the directory.
    const path = join(directory, new URL(url).pathname)
    const type = MEDIA_TYPES[extname(path)]
    const body = type && (await readFile(path).catch(() => undefined))
    if (!body) return new Response(null, { status: 404 })
    return new Response(body, {
      headers: { 'Content-Type': type, 'Content-Security-Policy': CONTENT_POLICY },
    })
  })
  session.protocol.handle('file', () => new Response(null, { status: 403 }))
  session.webRequest.onBeforeRequest(({ url }, callback) =>
    callback({ cancel: !url.startsWith(`${ORIGIN}/`) && !/^(data|blob|devtools):/.test(url) }),
  )
  session.setPermissionRequestHandler((_contents, _permission, callback) => callback(false))
  session.setPermissionCheckHandler(() => false)
  session.on('will-download', (event) => event.preventDefault())
  // The spell checker would download its dictionaries.
  session.setSpellCheckerLanguages([])
  session.setSpellCheckerEnabled(false)
}
