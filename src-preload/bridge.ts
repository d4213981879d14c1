import { contextBridge, ipcRenderer, webUtils, type IpcRendererEvent } from 'electron'
import { CALL_CHANNEL, DROP_CHANNEL, EVENT_CHANNEL } from './channels.ts'
import type { Bridge } from './contract/index.ts'

const bridge: Bridge = {
  call: (name, args) => ipcRenderer.invoke(CALL_CHANNEL, name, args),
  admitFiles: (files) => ipcRenderer.invoke(DROP_CHANNEL, files.map(webUtils.getPathForFile)),
  listen(listener) {
    const relay = (_: IpcRendererEvent, event: Parameters<typeof listener>[0]) => listener(event)
    ipcRenderer.on(EVENT_CHANNEL, relay)
  },
}

contextBridge.exposeInMainWorld('wavesift', bridge)
