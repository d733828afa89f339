import { defineConfig } from 'vitest/config'
import base from '../vitest.config.js'

export default defineConfig({
  test: { ...base.test, include: ['interop/connect/*.test.ts'], globalSetup: 'interop/connect/global-setup.ts' },
})
