import vue from '@vitejs/plugin-vue'
import { defineConfig } from 'electron-vite'

/** The licences of what is bundled, for the package. */
const license = { fileName: 'licences.json' }

export default defineConfig({
  main: {
    build: {
      license,
      // devDependencies are bundled. ECharts and zod are among them because Node takes longer to find their hundreds
      // of small modules than to run them.
      rollupOptions: {
        input: {
          app: 'src-main/app/main.ts',
          cli: 'src-main/cli/main.ts',
          engine: 'src-main/jobs/engineMain.ts',
          deviceTrial: 'src-main/engine/devices/selfTestMain.ts',
          webgpuCard: 'src-main/engine/webgpu/gpuMain.ts',
        },
      },
    },
  },
  preload: {
    build: {
      // A sandboxed preload script cannot be an ES module.
      rollupOptions: { input: { bridge: 'src-preload/bridge.ts' }, output: { format: 'cjs' } },
    },
  },
  renderer: {
    root: 'src-renderer',
    plugins: [vue()],
    build: {
      license,
      minify: true,
      reportCompressedSize: false,
      chunkSizeWarningLimit: 2000,
      // PFFFT's loader imports `module` only under Node.
      rollupOptions: { input: 'src-renderer/index.html', external: ['module'] },
    },
  },
})
