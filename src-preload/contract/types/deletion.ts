export interface Dependents {
  /** These block the deletion. */
  blockers: string[]
  /** These are deleted with it, or changed. */
  losses: string[]
  /** The analyst's labels, which cannot be recomputed. Null if there are none. */
  labels: { description: string; actions: number } | null
}
