import type { PickedFile } from '../../../src-preload/contract/define.ts'
import { EXAMPLE_SURVEY_NAME } from '../../../src-preload/shared/signalText.ts'
import { callMain } from '../../api.ts'
import { useNavigation } from '../../stores/navigation.ts'

export function useSurveyIntake() {
  const navigation = useNavigation()

  /** Without `surveyId`, the files start a survey whose baseline is the one that was last shown. */
  async function addFiles(files: PickedFile[], surveyId?: number): Promise<void> {
    if (files.length === 0) return
    const surveys = await callMain('surveys.list', {})
    const shown = surveys.find(({ id }) => id === navigation.parameters.survey?.surveyId) ?? surveys.at(0)
    const baselineId = shown?.name.startsWith(EXAMPLE_SURVEY_NAME) ? undefined : shown?.id
    const tokens = files.map(({ token }) => token)
    navigation.navigateTo('survey', {
      surveyId: await callMain('surveys.add', { files: tokens, surveyId, baselineId }),
    })
  }

  return {
    addFiles,
    pickFiles: async (isDirectory: boolean, surveyId?: number) =>
      addFiles(await callMain('surveys.pick', { isDirectory }), surveyId),
  }
}
