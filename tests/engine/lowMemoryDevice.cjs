// Loaded with --require, this gives TensorFlow's binding a device that has memory for only 16 frames.
const { dlopen } = process
process.dlopen = (module, path, ...rest) => {
  dlopen(module, path, ...rest)
  if (!path.endsWith('tfjs_binding.node')) return
  const real = module.exports
  const createTensor = (shape, ...others) => {
    if (shape.length === 4 && shape[0] > 16)
      throw new Error('Invalid TF_Status: 8\nMessage: OOM when allocating')
    return real.createTensor(shape, ...others)
  }
  module.exports = Object.create(real, { createTensor: { value: createTensor } })
}
