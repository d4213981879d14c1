/** `htmlPath` must be in a scratch directory. */
export type PrintPdf = (htmlPath: string) => Promise<Uint8Array>
