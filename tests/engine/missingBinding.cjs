// Loaded with --require, this makes TensorFlow's binding fail to load.
const { dlopen } = process
process.dlopen = (module, path, ...rest) => {
  if (path.endsWith('tfjs_binding.node'))
    throw new Error('libtensorflow.so.2: cannot open shared object file')
  return dlopen(module, path, ...rest)
}
