import { statisticsBackbone } from '../bursts/statisticsBackbone.ts'
import { lstmBackbone } from '../frames/backbones/lstm.ts'
import { receiverBackbone } from '../frames/backbones/receiverNet.ts'
import { cnn, drsn, resnet } from '../frames/backbones/shrinkage.ts'
import { sigres10, sigres34 } from '../frames/backbones/sigres.ts'
import { arpl } from '../frames/objectives/arpl.ts'
import { arplCs } from '../frames/objectives/arplCs.ts'
import { centreLossObjective } from '../frames/objectives/centre.ts'
import { cpl } from '../frames/objectives/cpl.ts'
import { gcpl } from '../frames/objectives/gcpl.ts'
import { outlierExposureObjective } from '../frames/objectives/outliers.ts'
import { softmaxObjective } from '../frames/objectives/softmax.ts'
import { denoisingScorer } from '../frames/scorers/denoising.ts'
import { evidenceScorer } from '../frames/scorers/evidence.ts'
import { energyScorer, maxLogitScorer, probabilityScorer } from '../frames/scorers/logits.ts'
import { mahalanobisScorer } from '../frames/scorers/mahalanobis.ts'
import { nearestNeighbourScorer } from '../frames/scorers/neighbours.ts'
import { opendistance } from '../frames/scorers/opendistance.ts'
import { openmax } from '../frames/scorers/openmax.ts'

export const BACKBONES = [
  receiverBackbone,
  statisticsBackbone,
  sigres34,
  sigres10,
  drsn,
  resnet,
  cnn,
  lstmBackbone,
]
export const OBJECTIVES = [
  outlierExposureObjective,
  softmaxObjective,
  centreLossObjective,
  gcpl,
  arpl,
  arplCs,
  cpl,
]
export const SCORERS = [
  evidenceScorer,
  probabilityScorer,
  maxLogitScorer,
  energyScorer,
  mahalanobisScorer,
  nearestNeighbourScorer,
  openmax,
  opendistance,
  denoisingScorer,
]
