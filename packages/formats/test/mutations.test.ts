import { readFileSync } from 'node:fs'
import { encodeBatches, openFiles } from '@siltlake/formats/internal'
import { ROUNDS, faultsIn, mutateBytes, type Random } from '@siltlake/testkit'
import { expect, test, vi } from 'vitest'
import { bytesOf, file, load } from './helpers.ts'

vi.setConfig({ testTimeout: 120_000 * ROUNDS })

const LINES =
  '{"id":1,"s":"a\\"\\u00e9","n":1.5e3,"o":{"list":[1,null],"b":true}}\n{"id":-2,"s":null,"o":{"list":[]}}\n'
const fixture = (name: string) => readFileSync(new URL(`fixtures/${name}`, import.meta.url))
const opened = await openFiles([file(LINES, 'in.jsonl')])

test.each([
  ['in.csv', Buffer.from('id,s,n,at\r\n1,"a,""b""\n",1.50,2024-01-02 03:04:05+01:00\r\n-2,é,,2024-01-03\r\n')],
  ['in.jsonl', Buffer.from(LINES)],
  ['in.json', Buffer.from(`[${LINES.replace('\n', ',')}]`)],
  ['in.arrows', await bytesOf(encodeBatches(opened.schema, opened.batches(), 'arrow'))],
  ['lz4.arrow', fixture('lz4.arrow')],
  ['zstd.arrows', fixture('zstd.arrows')],
])('mutations of %s are read or refused', async (name, bytes) => {
  const make = (random: Random) => mutateBytes(bytes, random, true)
  expect(await faultsIn(40, make, (mutated) => load(file(mutated, name)))).toEqual([])
})
