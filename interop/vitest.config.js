import { defineConfig } from 'vitest/config'
import base from '../vitest.config.js'

export default defineConfig({
  test: {
    ...base.test,
    include: ['interop/test/*.test.ts'],
    typecheck: { enabled: false },
    // Every file runs in one worker, which owns the one Spark process.
    maxWorkers: 1,
    isolate: false,
    reporters: ['verbose'],
    testTimeout: 300_000,
  },
})
