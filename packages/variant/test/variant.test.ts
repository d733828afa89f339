import { Decimal, formatType, PlainDate, Timestamp, types } from '@siltlake/core'
import { batchFromArrow, batchFromRows, fromScalars, loadArrow, schemaFromArrow, toRows } from '@siltlake/core/internal'
import { type ShredVariantOptions, shredVariant, unshredVariant, Variant } from '@siltlake/variant'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'

const { batchToArrow } = await loadArrow()
const NO_KEYS = Uint8Array.of(1, 0, 0)
const utf8 = (text: string) => [...new TextEncoder().encode(text)]

describe('values', () => {
  test.each([
    ['127', 'byte'],
    ['-129', 'short'],
    ['32768', 'integer'],
    ['9223372036854775807', 'long'],
    ['9223372036854775808', 'decimal'],
    ['1.50', 'decimal'],
    ['-0.00000000000000000000000000000000000001', 'decimal'],
    ['1e+21', 'double'],
    ['null', 'null'],
    ['"\\u0000\\"é😀"', 'string'],
    ['{"":[],"__proto__":{"a":null}}', 'object'],
  ])('%s is a %s, and keeps its text', (json, kind) => {
    expect(Variant.parse(json).kind).toBe(kind)
    expect(Variant.parse(json).toString()).toBe(json)
  })

  test('any JSON comes back, from text and from values', () => {
    const property = fc.property(fc.jsonValue({ stringUnit: 'binary' }), (value) => {
      const json = JSON.stringify(value)
      expect(Variant.parse(json).toLossyValue()).toEqual(JSON.parse(json))
      expect(Variant.from(JSON.parse(json)).toValue()).toEqual(JSON.parse(json))
    })
    fc.assert(property, { seed: 1, numRuns: 300 })
  })

  test('exact JS values come back', () => {
    const value = {
      bytes: Uint8Array.of(0, 255),
      day: new PlainDate(-1),
      long: 2n ** 62n,
      price: new Decimal(150n, 2),
      times: [new Timestamp(1n), new Timestamp(1n, { utc: false })],
      wide: Object.fromEntries(Array.from({ length: 300 }, (_, i) => [`k${i}`, 'x'.repeat(i)])),
    }
    expect(Variant.from(value).toValue()).toEqual(value)
  })

  test.each([
    ['{"a":1,"a":2}', /key 'a' twice/],
    ['{"a":', /the text ends/],
    ['[1] x', /expected the end/],
    ['01', /leading zero/],
    ['"\\ud800"', /surrogate/],
    ['1e400', /without losing digits/],
    ['['.repeat(100_000), /nests at most 1000 deep/],
  ])('refuses JSON: %#', (json, message) => {
    expect(() => Variant.parse(json)).toThrow(message)
  })

  test('keys are written in UTF-8 order, and found in UTF-16 order too', () => {
    expect(Variant.from({ '\u{10000}': 1, '\uffff': 2 }).toString()).toBe('{"\uffff":2,"\u{10000}":1}')
    const metadata = Uint8Array.of(1, 2, 0, 4, 7, ...utf8('\u{10000}\uffff'))
    const old = new Variant(metadata, Uint8Array.of(2, 2, 0, 1, 0, 2, 4, 12, 1, 12, 2))
    expect([old.get('$.\u{10000}')?.toValue(), old.get('$.\uffff')?.toValue()]).toEqual([1, 2])
    expect(Variant.from([old]).toString()).toBe('[{"\uffff":2,"\u{10000}":1}]')
  })

  test.each(['a', '$.', '$[x]', 1])('%j is no path', (path) => {
    expect(() => Variant.from({ a: 1 }).get(path as string)).toThrow(/VARIANT path/)
  })

  test('damaged bytes are a variant or a clear error', () => {
    const { metadata, value } = Variant.parse('{"a":[1,2.5,"é",{"b":null}],"c":12345678901234567890.5}')
    const property = fc.property(fc.boolean(), fc.nat(), fc.nat(255), (inKeys, at, byte) => {
      const damage = (bytes: Uint8Array) => bytes.with(at % bytes.length, byte)
      let variant
      try {
        variant = inKeys ? new Variant(damage(metadata), value) : new Variant(metadata, damage(value))
      } catch (error) {
        expect(error).toMatchObject({ code: 'INVALID_VALUE' })
        return
      }
      expect(() => JSON.parse(variant.toString())).not.toThrow()
    })
    fc.assert(property, { seed: 2, numRuns: 2000 })
    expect(() => new Variant(NO_KEYS, new Uint8Array(0))).toThrow(/malformed/)
  })
})

describe('shredding', () => {
  const batchOf = (values: unknown[]) =>
    batchToArrow(
      batchFromRows(
        types.struct({ v: types.variant }),
        values.map((v) => ({ v })),
      ),
    )
  const many = <T>(make: (i: number) => T) => Array.from({ length: 100 }, (_, i) => make(i))

  /** The typed columns, without the groups around them. */
  async function typeOf(values: unknown[], options?: ShredVariantOptions): Promise<string> {
    const shredded = await shredVariant(batchOf(values), 'v', options)
    const back = toRows(batchFromArrow(await unshredVariant(shredded, 'v')))
    expect(back.map(({ v }) => String(v))).toEqual(values.map((v) => String(v === null ? v : Variant.from(v))))
    const show = (group: any): string => {
      const typed = group.fields.find(({ name }: any) => name === 'typed_value')?.type
      if (typed?.kind === 'struct') return `{${typed.fields.map((f: any) => `${f.name}:${show(f.type)}`).join()}}`
      return typed?.kind === 'array' ? `[${show(typed.elementType)}]` : typed ? formatType(typed) : 'variant'
    }
    return show(schemaFromArrow(shredded.schema).fields[0].type)
  }

  test.each<[string, (i: number) => unknown]>([
    ['{a:long,b:{c:[string]}}', (i) => ({ a: i * 1000, b: { c: ['x', null] } })],
    ['{often:boolean}', (i) => ({ often: i % 10 === 0 || undefined, rare: i % 20 === 0 || undefined })],
    ['{mixed:variant,mostly:long}', (i) => ({ mixed: [1, 'a', true][i % 3], mostly: i % 5 ? i : 'n/a' })],
    ['{p:decimal(18,2)}', (i) => Variant.parse(`{"p":${i % 10 ? `${i}.25` : '1.5'}}`)],
    ['{id:long}', (i) => ({ id: i, ID: i % 2 ? i : undefined, '': 1 })],
    ['string', (i) => ({ [`key${i}`]: i })],
    ['string', () => null],
  ])('infers %s', async (expected, make) => {
    expect(await typeOf(many(make))).toBe(expected)
  })

  test('keeps the commonest fields within the width, and stops at a depth', async () => {
    const values = many((i) => ({ a: i % 4 ? undefined : 1, b: 1, c: { d: i % 2 ? 1 : undefined } }))
    expect(await typeOf(values, { maxColumns: 6 })).toBe('{b:long,c:{d:long}}')
    const deep = Variant.parse(`${'['.repeat(1000)}${']'.repeat(1000)}`)
    expect(await typeOf([deep])).toBe(`${'['.repeat(16)}variant${']'.repeat(16)}`)
  })

  test('gives fewer columns to the elements of long, sparse arrays', async () => {
    const wide = Object.fromEntries(many((i) => [`k${i}`, i]))
    const type = await typeOf([[wide, ...Array(200_000).fill(null)]])
    expect(type.match(/long/g)).toHaveLength(40)
  })

  test('rows of any size come back, whatever the first ones led it to expect', async () => {
    const size = (i: number) => (i < 600 ? i % 40 : [0, 255, 256, 70_000][i % 4])
    const make = (_: unknown, i: number) => ({ a: { s: 'é'.repeat(size(i)) }, b: Array(size(i) % 300).fill('x') })
    expect(await typeOf(Array.from({ length: 640 }, make))).toBe('{a:{s:string},b:[string]}')
  })

  test('shredding refuses just the damaged bytes that a Variant refuses', async () => {
    const { metadata, value } = Variant.parse('{"a":[1,300,"é",{"b":null}],"b":"é!","c":1.5,"d":70000,"e":true}')
    const { array, boolean, decimal, long, string, struct } = types
    const type = struct({ a: array(long), b: string, c: decimal(9, 1), d: long, e: boolean })
    const schema = struct({ v: types.variant })
    const property = fc.asyncProperty(fc.boolean(), fc.nat(), fc.nat(255), async (inKeys, at, byte) => {
      const damage = (bytes: Uint8Array) => bytes.with(at % bytes.length, byte % 2 ? byte : byte % 5)
      const [keys, bytes] = inKeys ? [damage(metadata), value] : [metadata, damage(value)]
      const batch = batchToArrow({ schema, length: 1, columns: [fromScalars(types.variant, [[keys, bytes]])] })
      let expected
      try {
        expected = new Variant(keys, bytes).toJSON()
      } catch {
        await expect(shredVariant(batch, 'v', { type })).rejects.toMatchObject({ code: 'INVALID_VALUE' })
        return
      }
      const [{ v }] = toRows(batchFromArrow(await unshredVariant(await shredVariant(batch, 'v', { type }), 'v')))
      expect((v as Variant).toJSON()).toEqual(expected)
    })
    await fc.assert(property, { seed: 3, numRuns: 600 })
  })

  test('takes a given type, and refuses what does not fit', async () => {
    expect(await typeOf([{ a: 1 }, { a: 2 ** 40 }, 'x'], { type: types.struct({ a: types.integer }) })).toBe(
      '{a:integer}',
    )
    const type = types.map(types.string, types.long)
    await expect(shredVariant(batchOf([1]), 'v', { type })).rejects.toThrow(/cannot be shredded as map/)
    await expect(shredVariant(await shredVariant(batchOf([1]), 'v'), 'v')).rejects.toThrow(/not a VARIANT/)
    await expect(shredVariant(batchOf([1]), 'w')).rejects.toMatchObject({ code: 'COLUMN_NOT_FOUND' })
  })
})
