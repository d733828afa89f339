import { ROUNDS } from '@siltlake/testkit'
import fc from 'fast-check'
import { deltaTable, memoryStore, scan, write } from 'siltlake'
import { expect, test } from 'vitest'
import { arbitraryPath, arbitraryShredding, arbitraryVariant, exactly } from './variant-arbitraries.ts'

const numRuns = 60 * ROUNDS

test('any value survives shredding under any schema, whole and by path', async () => {
  const property = fc.asyncProperty(
    fc.array(fc.option(arbitraryVariant, { freq: 10 }), { minLength: 1, maxLength: 30, size: 'max' }),
    fc.option(arbitraryShredding()),
    fc.array(arbitraryPath, { minLength: 1, maxLength: 4 }),
    async (values, shredding, paths) => {
      const table = deltaTable('t', { storage: memoryStore() })
      const properties = {
        'delta.enableVariantShredding': 'true',
        'silt.variantShredding.schema': shredding ? `v ${shredding}` : '',
      }
      const rows = values.map((v, index) => ({ v, s: index % 5 === 4 ? null : { v }, list: [v] }))
      await write(table, rows, { schema: 'v VARIANT, s STRUCT<v: VARIANT>, list ARRAY<VARIANT>', properties })

      const whole = await scan(table, { columns: 'v, s.v AS inner, list[0] AS first' }).toArray()
      expect(whole.map((row) => Object.values(row).map(exactly))).toEqual(
        rows.map(({ v, s }) => [v, s?.v, v].map(exactly)),
      )

      const columns = paths.flatMap((path, i) => [
        `variant_get(v, '${path}') AS v${i}`,
        `variant_get(s.v, '${path}') AS s${i}`,
      ])
      const parts = await scan(table, { columns }).toArray()
      expect(parts.map((row) => Object.values(row).map(exactly))).toEqual(
        rows.map(({ v, s }) => paths.flatMap((path) => [v?.get(path), s?.v?.get(path)].map(exactly))),
      )
    },
  )
  await fc.assert(property, { seed: 8, numRuns })
}, 600_000)
