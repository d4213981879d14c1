import {
  Activity,
  Columns2,
  Database,
  FileText,
  FlaskConical,
  Grid3x3,
  Radar,
  RadioTower,
  Settings,
  Tags,
} from '@lucide/vue'
import { defineAsyncComponent as lazy, type Component } from 'vue'
import type { Screen } from '../../src-preload/contract/shell.ts'

export const SCREENS: Record<Screen, { icon: Component; view: Component }> = {
  survey: { icon: RadioTower, view: lazy(() => import('../views/SurveyView.vue')) },
  library: { icon: Database, view: lazy(() => import('../views/LibraryView.vue')) },
  recordings: { icon: Radar, view: lazy(() => import('../views/RecordingsView.vue')) },
  experiment: {
    icon: FlaskConical,
    view: lazy(() => import('../views/ExperimentView.vue')),
  },
  runs: { icon: Activity, view: lazy(() => import('../views/RunsView.vue')) },
  studies: { icon: Grid3x3, view: lazy(() => import('../views/StudiesView.vue')) },
  compare: { icon: Columns2, view: lazy(() => import('../views/CompareView.vue')) },
  review: { icon: Tags, view: lazy(() => import('../views/ReviewView.vue')) },
  reports: { icon: FileText, view: lazy(() => import('../views/ReportsView.vue')) },
  settings: { icon: Settings, view: lazy(() => import('../views/SettingsView.vue')) },
}
