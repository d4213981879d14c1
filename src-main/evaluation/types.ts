/** Indices into the dataset, ascending. Only `test` holds unknown classes. */
export interface Split {
  train: Int32Array
  /** Under the first paper's protocol these are the training frames. */
  calibration: Int32Array
  test: Int32Array
}

/** The result of screening before classification. Only `signal` frames can be known or unknown. */
export const CONDITIONS = ['signal', 'noise', 'undecidable'] as const
