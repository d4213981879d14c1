export const CALL_CHANNEL = 'wavesift:call'
export const EVENT_CHANNEL = 'wavesift:event'
/** Only the preload script writes here, so a page cannot name a path that the user did not drop. */
export const DROP_CHANNEL = 'wavesift:drop'
