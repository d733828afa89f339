import { defineConfig } from 'vitest/config'
import base from '../vitest.config.js'

export default defineConfig({
  test: {
    ...base.test,
    include: ['interop/browser/*.test.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
  },
})
