import { crossEntropy, dense } from '../../../engine/layers.ts'
import { defineObjective, type Objective } from '../../parts/interfaces.ts'
import { NO_SETTINGS } from '../../parts/setting.ts'

export const computeLinearLogits: Objective['logits'] = (scope, features, classCount) =>
  dense(scope, features, classCount)

export const softmaxObjective = defineObjective({
  id: 'softmax',
  name: 'Cross-entropy',
  description: 'A linear head with softmax cross-entropy.',
  schema: NO_SETTINGS,
  make: () => ({ logits: computeLinearLogits, loss: ({ logits, targets }) => crossEntropy(logits, targets) }),
})
