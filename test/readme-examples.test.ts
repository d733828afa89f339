// Runs every ```js block of the documentation, each in its own empty folder.
import { mkdirSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { tempFolder } from '@siltlake/testkit'
import { expect, test } from 'vitest'
import { examples, packages, ROOT, runExample } from './examples.ts'

function scratchProject(): string {
  const scratch = tempFolder()
  for (const { name, folder } of [...packages, { name: 'apache-arrow', folder: 'node_modules/apache-arrow' }]) {
    const link = join(scratch, 'node_modules', name)
    mkdirSync(dirname(link), { recursive: true })
    symlinkSync(join(ROOT, folder), link, 'junction')
  }
  return scratch
}

test.each(examples)('the example at $page:$line runs and prints what it says', (example) => {
  const { status, stderr, promised, printed } = runExample(example, scratchProject())
  expect(status, stderr).toBe(0)
  expect(printed).toEqual(promised)
})

test('every published package has an example', () => {
  const lacking = packages.filter(({ folder }) => !examples.some(({ page }) => page === `${folder}/README.md`))
  expect(lacking.map(({ name }) => name)).toEqual([])
})

test('a wrong promise, a line that never runs and a failure are all seen', () => {
  const code = ['console.log(1 + 1) // 3', "throw new Error('broken')", 'console.log(4) // 4'].join('\n')
  expect(runExample({ code }, scratchProject())).toMatchObject({ status: 1, promised: ['3', '4'], printed: ['2', ''] })
})
