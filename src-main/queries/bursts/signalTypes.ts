import { createTypeMatcher, explainMatch } from '../../methods/signalTypes/matching.ts'
import { readSignalTypes } from '../../methods/signalTypes/modelTypes.ts'
import type { Context } from '../context.ts'
import type { RecordingAnalysis } from './analysis.ts'

/** Gives each burst a `signalType`, if the model knows any. */
export async function matchSignalTypes(
  { jobs }: Context,
  analysis: RecordingAnalysis,
): Promise<RecordingAnalysis> {
  const { name, file, model, bursts } = analysis
  const types = readSignalTypes(model.modelPath)
  if (types.length === 0) return analysis
  const signatures = await jobs.run(
    'computeSignatures',
    { file, bursts: bursts.map(({ box, decision }) => ({ ...decision, box })) },
    { title: `Recognising the signal types of ${name}` },
  )
  const matchType = createTypeMatcher(types, model.typeAcceptance)
  return {
    ...analysis,
    bursts: bursts.map((burst, index) => {
      const { typeIndex, ...verdict } = matchType(signatures[index])
      const explanation = verdict.verdict === 'noise' ? {} : explainMatch(signatures[index], types[typeIndex])
      return { ...burst, signalType: { ...verdict, ...explanation } }
    }),
  }
}
