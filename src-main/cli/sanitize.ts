/** Control characters in a file's labels must not reach the terminal. */
export const sanitizeTerminalText = (text: string) => text.replace(/[^\P{Cc}\n\t]/gu, '\ufffd')
