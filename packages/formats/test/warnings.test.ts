import { schema, types } from '@siltlake/core'
import { readFiles, type ReadFilesOptions } from '@siltlake/formats'
import { expect, test } from 'vitest'
import { file } from './helpers.ts'

async function warningsOf(values: string[], options?: ReadFilesOptions): Promise<string[]> {
  const csv = file(`id,x\n${values.map((value) => `1,${value}\n`).join('')}`)
  return (await readFiles([csv, csv], options)).warnings.map(({ message }) => message)
}

test.each([
  [['n/a', '1', '2'], "line 2: 'n/a'"],
  [['$1.50', '$2'], "line 2: '$1.50'"],
  [['1.5', '(2.5)'], "line 3: '(2.5)'"],
  [['2024-02-28', '2024-02-30'], "line 3: '2024-02-30'"],
  [[...Array<string>(500).fill('1'), '#DIV/0!'], "line 502: '#DIV/0!'"],
])('warns once of the value that makes figures text: %#', async (values, witness) => {
  expect(await warningsOf(values)).toEqual([expect.stringContaining(`in.csv, ${witness} makes 'x' a string column`)])
})

test('does not warn of words, codes, numbers or a declared string', async () => {
  for (const values of [
    ['1', 'one', 'two'],
    ['123', '007'],
    ['1', '2.5'],
  ])
    expect(await warningsOf(values)).toEqual([])
  expect(await warningsOf(['1', 'n/a'], { schema: schema({ x: types.string }) })).toEqual([])
})

test('warns of a file that holds nothing', async () => {
  const { warnings } = await readFiles([file('id\n1\n'), file('', 'b.csv'), file('\n', 'c.jsonl')])
  expect(warnings.map(({ message }) => message)).toEqual(['b.csv holds no data', 'c.jsonl holds no data'])
})

test('says so when it takes a file for Windows-1252, and refuses signs inside words', async () => {
  const saved = (text: string) => [file(Buffer.from(`id,name\n1,${text}\n`, 'latin1'))]
  const czech = saved('Dvo\xf8\xe1k')
  expect((await readFiles(czech)).warnings).toEqual([
    { code: 'ENCODING_ASSUMED', message: expect.stringMatching(/'Dvoøák'.*--encoding/) },
  ])
  expect((await readFiles(czech, { encoding: 'windows-1250' })).warnings).toEqual([])
  for (const polish of ['Wroc\xb3aw', '\xa3ukasz', 'ksi\xb9\xbfka ma\xb3a'])
    await expect(readFiles(saved(polish))).rejects.toThrow('--encoding')
  for (const western of ['5 m\xb3', '\xa35', '\xbfQu\xe9?']) await readFiles(saved(western))
})
