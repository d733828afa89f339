import { rmSync } from 'node:fs'
import { availableParallelism, tmpdir } from 'node:os'
import { join } from 'node:path'
import { defineConfig } from 'vitest/config'

// Tests of remote tables must not fill the user's own disk cache.
const cache = join(tmpdir(), `siltlake-test-cache-${crypto.randomUUID()}`)
process.once('exit', () => rmSync(cache, { recursive: true, force: true }))

export default defineConfig({
  test: {
    include: ['{packages,apps}/*/test/**/*.test.ts', 'test/*.test.ts'],
    typecheck: { enabled: true, include: ['packages/*/test/**/*.test-d.ts'], tsconfig: 'tsconfig.type-tests.json' },
    // Tests import packages by name, so they run the built files as users do, worker threads included.
    server: { deps: { external: [/\/(packages|apps)\/[^/]+\/dist\//] } },
    // A zone far from UTC shows up any use of local time.
    env: { TZ: 'Pacific/Chatham', SILT_CACHE_DIR: cache },
    // The default leaves a core idle.
    maxWorkers: availableParallelism(),
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
})
