import type { Box, Overrides } from '../../../src-preload/contract/types/bursts.ts'

export interface BurstRequest {
  box: Box
  overrides: Overrides
}
