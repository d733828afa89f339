import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['{packages,apps}/*/test/**/*.test.ts', 'test/*.test.ts'],
    typecheck: { enabled: true, include: ['packages/*/test/**/*.test-d.ts'], tsconfig: 'tsconfig.type-tests.json' },
    // Tests import packages by name, so they run the built files as users do, worker threads included.
    server: { deps: { external: [/\/(packages|apps)\/[^/]+\/dist\//] } },
    // A zone far from UTC shows up any use of local time.
    env: { TZ: 'Pacific/Chatham' },
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
})
