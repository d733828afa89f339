import { defineConfig } from 'vitest/config'
import base from '../../vitest.config.js'

export default defineConfig({
  test: {
    ...base.test,
    include: ['interop/stores/*.test.ts'],
    typecheck: { enabled: false },
    globalSetup: 'interop/stores/global-setup.ts',
    // Each SDK is loaded once in a worker.
    maxWorkers: 2,
    isolate: false,
    unstubEnvs: true,
  },
})
