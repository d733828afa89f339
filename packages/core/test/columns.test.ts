import * as core from '@siltlake/core/internal'
import type { Column, Scalar } from '@siltlake/core/internal'
import { arbitraryBatch, arbitraryScalars, thrownBy } from '@siltlake/testkit'
import fc from 'fast-check'
import { expect, test } from 'vitest'

const RUNS = { seed: 11, numRuns: 300 }
const PICKS = fc.array(fc.nat(), { maxLength: 40, size: 'max' })

function expectInvariants({ type, length, validity, values, offsets, children }: Column): void {
  const layout = core.layoutOf(type)
  const inner = layout === 'list' ? offsets[length] : length
  if (validity) expect(validity.length).toBe(core.bitmapBytes(length))
  if (layout === 'void') expect(core.countBits(validity ?? core.fullBitmap(length), length)).toBe(0)
  if (layout === 'bytes' || layout === 'list') expect([offsets.length, offsets[0]]).toEqual([length + 1, 0])
  expect(values.length).toBe(layout === 'bytes' ? offsets[length] : core.allocateValues(type, length).length)
  expect(children.map((child) => child.length)).toEqual(core.storedChildTypes(type).map(() => inner))
  children.forEach(expectInvariants)
}

function expectColumn(column: Column, model: readonly Scalar[]): void {
  expectInvariants(column)
  expect(core.toScalars(column)).toEqual(model)
  expect(core.nullCount(column)).toBe(model.filter((scalar) => scalar === null).length)
}

function range(length: number, a: number, b: number): number[] {
  return [a % (length + 1), b % (length + 1)].sort((x, y) => x - y)
}

test('scalars survive being built into a column', () => {
  fc.assert(
    fc.property(arbitraryScalars({ depth: 3 }), ({ type, scalars }) => {
      expectColumn(core.fromScalars(type, scalars), scalars)
      expectColumn(core.nullColumn(type, 9), Array(9).fill(null))
      expectColumn(core.constantColumn(type, scalars[0] ?? null, 9), Array(9).fill(scalars[0] ?? null))
    }),
    RUNS,
  )
})

test('slice, take and concat compose as they do on arrays', () => {
  fc.assert(
    fc.property(arbitraryScalars(), fc.nat(), fc.nat(), PICKS, ({ type, scalars }, a, b, picks) => {
      const whole = core.fromScalars(type, scalars)
      const [start, end] = range(scalars.length, a, b)
      const [sliced, slicedModel] = [core.sliceColumn(whole, start, end), scalars.slice(start, end)]
      expectColumn(sliced, slicedModel)

      const indices = picks.map((pick) => (pick % (sliced.length + 1)) - 1)
      const taken = core.takeColumn(sliced, Int32Array.from(indices))
      const takenModel = indices.map((index) => slicedModel[index] ?? null)
      expectColumn(taken, takenModel)

      expectColumn(core.concatColumns([sliced, taken, whole]), [...slicedModel, ...takenModel, ...scalars])
      expectColumn(whole, scalars)
    }),
    RUNS,
  )
})

test('what lies under a null never shows', () => {
  fc.assert(
    fc.property(arbitraryScalars(), fc.uint8Array({ minLength: 5, maxLength: 5 }), ({ type, scalars }, mask) => {
      const built = core.fromScalars(type, scalars)
      const keep = mask.subarray(0, core.bitmapBytes(built.length))
      const masked = { ...built, validity: core.andBits(built.validity, keep, built.length) }
      const model = scalars.map((scalar, row) => (core.getBit(keep, row) ? scalar : null))
      const backwards = Int32Array.from(model.keys()).reverse()
      expectColumn(core.concatColumns([masked, core.takeColumn(masked, backwards)]), [...model, ...model.toReversed()])
      expectColumn(core.castExactly(masked, type), model)
      if (type.kind !== 'struct') return
      expectColumn(
        core.structField(masked, 0),
        model.map((row) => (row === null ? null : (row as Scalar[])[0])),
      )
    }),
    RUNS,
  )
})

test('filtering a batch keeps the rows whose bit is set', () => {
  fc.assert(
    fc.property(arbitraryBatch(), fc.uint8Array({ minLength: 5, maxLength: 5 }), ({ batch, rows }, keep) => {
      const { schema, length, columns } = core.concatBatches([
        core.filterBatch(batch, keep),
        core.sliceBatch(batch, 0, 0),
      ])
      const model = rows.filter((_, row) => core.getBit(keep, row))
      expectColumn(core.makeColumn(schema, length, { children: columns }), model)
    }),
    { ...RUNS, numRuns: 100 },
  )
})

test('filtering out a few rows keeps the long runs between them', () => {
  const dropped = fc.array(fc.nat(), { minLength: 1, maxLength: 3 })
  fc.assert(
    fc.property(arbitraryBatch(), dropped, ({ batch, rows }, picks) => {
      fc.pre(rows.length > 0)
      const copies = Math.ceil(100 / rows.length)
      const long = core.concatBatches(Array.from({ length: copies }, () => batch))
      const gone = new Set(picks.map((pick) => pick % long.length))
      const keep = new Uint8Array(core.bitmapBytes(long.length))
      for (let row = 0; row < long.length; row++) if (!gone.has(row)) core.setBit(keep, row)
      const { schema, length, columns } = core.filterBatch(long, keep)
      const model = Array.from({ length: copies }, () => rows).flat()
      expectColumn(
        core.makeColumn(schema, length, { children: columns }),
        model.filter((_, row) => !gone.has(row)),
      )
    }),
    { ...RUNS, numRuns: 100 },
  )
})

test('bitmaps behave as arrays of booleans at any offset', () => {
  const bitsOf = (bits: Uint8Array, length: number) => Array.from({ length }, (_, i) => core.getBit(bits, i))
  fc.assert(
    fc.property(fc.uint8Array(), fc.nat(), fc.nat(), fc.nat(20), (bytes, a, b, at) => {
      const [start, end] = range(bytes.length * 8, a, b)
      const model = bitsOf(bytes, end).slice(start)
      const [sliced, length] = [core.sliceBits(bytes, start, end), end - start]
      expect([...core.setPositions(sliced, length)]).toEqual([...model.keys()].filter((i) => model[i]))
      expect(bitsOf(core.notBits(sliced, length), length)).toEqual(model.map((bit) => !bit))
      const target = new Uint8Array(core.bitmapBytes(at + length + 8))
      core.copyBits(sliced, length, target, at)
      expect(bitsOf(target, at + length + 8)).toEqual([...Array(at).fill(false), ...model, ...Array(8).fill(false)])
    }),
    RUNS,
  )
})

test('a result past 2 GiB is refused before it is allocated', () => {
  const megabyte = core.fromScalars(core.types.binary, [new Uint8Array(2 ** 20)])
  expect(thrownBy(() => core.takeColumn(megabyte, new Int32Array(2048))).code).toBe('LIMIT_EXCEEDED')
  expect(thrownBy(() => core.concatColumns(Array(2048).fill(megabyte))).code).toBe('LIMIT_EXCEEDED')
})

test('scalars sort as in Spark', () => {
  expect([NaN, 1, null, Infinity, -Infinity].sort(core.compareScalars)).toEqual([null, -Infinity, 1, Infinity, NaN])
  expect([core.compareScalars(-0, 0), core.compareScalars(NaN, NaN)]).toEqual([0, 0])
  expect([[1n, 2n], [1n], [1n, null], []].sort(core.compareScalars)).toEqual([[], [1n], [1n, null], [1n, 2n]])
  const text = fc.string({ unit: fc.constantFrom('a', 'é', '\ud7ff', '\ue000', '\uffff', '😀', '\u{10ffff}') })
  fc.assert(
    fc.property(
      text,
      text,
      (a, b) => Math.sign(core.compareScalars(a, b)) === Buffer.compare(Buffer.from(a), Buffer.from(b)),
    ),
    RUNS,
  )
})
