// What the menus and the page must agree on. It holds no schema, so that the page starts without zod.

/** In the order of the rail and of the View menu. */
export const SCREEN_NAMES = {
  survey: 'Survey',
  library: 'Library',
  recordings: 'Recordings',
  experiment: 'Experiment',
  runs: 'Runs',
  studies: 'Studies',
  compare: 'Compare',
  review: 'Review',
  reports: 'Reports',
  settings: 'Settings',
}
export type Screen = keyof typeof SCREEN_NAMES
export const SCREEN_IDS = Object.keys(SCREEN_NAMES) as Screen[]

/** The key that, with Ctrl or ⌘, opens a screen. */
export const getScreenShortcutKey = (screen: Screen) =>
  screen === 'settings' ? ',' : String(SCREEN_IDS.indexOf(screen) + 1)

export const THEME_NAMES = { system: 'System', light: 'Light', dark: 'Dark' }
export type ThemeChoice = keyof typeof THEME_NAMES
export const THEME_CHOICES = Object.keys(THEME_NAMES) as ThemeChoice[]

export const ZOOM_FACTORS = [0.8, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2]

export const MAX_COMPARED_RUNS = 4

/** Of the jobs that work on a recording's bursts. */
export const getRecordingJobTag = (recordingId: number) => `recording ${recordingId}`

export const getSurveyJobTag = (surveyId: number) => `survey ${surveyId}`
