import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'

const read = (path: string) => readFileSync(new URL(`../${path}`, import.meta.url), 'utf8')
const matches = (text: string, pattern: RegExp) => Array.from(text.matchAll(pattern), ([, code]) => code).sort()

test('the error reference lists exactly the codes that there are', () => {
  const codes = matches(read('packages/core/src/errors.ts'), /^ {2}\| '(\w+)'$/gm)
  expect(codes).toContain('TABLE_NOT_FOUND')
  expect(matches(read('docs/errors.md'), /^\| `(\w+)`/gm)).toEqual(codes)
})
