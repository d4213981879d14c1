import type { deletionCalls } from '../../../src-preload/contract/deletion.ts'
import { deleteItem, previewDeletion } from '../../services/deletion/deleteItem.ts'
import type { Handlers } from './context.ts'

export const deletionHandlers: Handlers<typeof deletionCalls> = {
  'deletion.preview': ({ workspace }, item) => previewDeletion(workspace, item),
  'deletion.perform': deleteItem,
}
