import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { pages, ROOT } from './examples.ts'

const prose = (file: string) => readFileSync(file, 'utf8').replace(/^ *```[^]*?^ *```/gm, '')

/** As GitHub makes them. */
const anchors = (file: string) =>
  Array.from(prose(file).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  )

test.each([...pages, 'CONTRIBUTING.md', 'bench/README.md'])('the links of %s lead somewhere', (page) => {
  const file = join(ROOT, page)
  const text = prose(file).replace(/`[^`\n]*`/g, '')
  const links = Array.from(text.matchAll(/\]\((?!https?:)([^)]+)\)/g), ([, link]) => link)
  const broken = links.filter((link) => {
    const [path, anchor] = link.split('#')
    const target = path ? join(dirname(file), path) : file
    return !existsSync(target) || (anchor !== undefined && !anchors(target).includes(anchor))
  })
  expect(broken).toEqual([])
})
