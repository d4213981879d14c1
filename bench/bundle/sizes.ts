/** The batch sizes for a GPU are the PyTorch peer's. SwiftShader only shows that everything runs. */
export const SIZES = {
  gpu: {
    checked: 128,
    training: 128,
    largeTraining: 640,
    scoring: 4096,
    replicaCount: 9,
    stepCount: 64,
    rounds: 5,
  },
  swiftshader: {
    checked: 4,
    training: 4,
    largeTraining: 4,
    scoring: 4,
    replicaCount: 2,
    stepCount: 1,
    rounds: 1,
  },
}

export type Sizes = typeof SIZES.gpu
