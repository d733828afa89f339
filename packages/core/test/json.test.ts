import { crc32 as zlibCrc32 } from 'node:zlib'
import { column, schema, types } from '@siltlake/core'
import * as core from '@siltlake/core/internal'
import { arbitrarySchema, thrownBy } from '@siltlake/testkit'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'

const RUNS = { seed: 15, numRuns: 300 }

describe('lossless JSON', () => {
  test.each([
    '9007199254740993',
    '-9223372036854775808',
    '0.12345678901234567890',
    '1e400',
    '1E-400',
    '1234567890123456.5',
  ])('%s keeps every digit', (number) => {
    const text = `{"__proto__":[${number},"${number} \\" \\\\",{}],"":null}`
    expect(core.stringifyJson(core.parseJson(text))).toBe(text)
  })

  test('the exact parser agrees with JSON.parse on everything else', () => {
    fc.assert(
      fc.property(fc.jsonValue({ stringUnit: 'binary' }), fc.nat(2), (value, indent) => {
        const plain = JSON.stringify(value, null, indent)
        const [big, parsed] = core.parseJson(` [9007199254740993 ,${plain}] `) as core.JsonValue[]
        expect(big).toBe(9_007_199_254_740_993n)
        expect(JSON.parse(core.stringifyJson(parsed))).toEqual(JSON.parse(plain))
      }),
      RUNS,
    )
  })

  test('bad text and deep nesting are refused', () => {
    expect(() => core.parseJson('[9007199254740993,]')).toThrow(SyntaxError)
    const nested = (inner: string) => `${'['.repeat(50_000)}${inner}${']'.repeat(50_000)}`
    expect(thrownBy(() => core.parseJson(nested('9007199254740993'))).code).toBe('LIMIT_EXCEEDED')
    expect(thrownBy(() => core.stringifyJson(JSON.parse(nested('1')))).code).toBe('LIMIT_EXCEEDED')
  })
})

describe('schemas', () => {
  const withType = (type: string) =>
    `{"type":"struct","fields":[{"name":"x","type":${type},"nullable":true,"metadata":{}}]}`

  test('any schema survives its JSON', () => {
    fc.assert(
      fc.property(arbitrarySchema({ depth: 3 }), (any) => {
        expect(core.schemaFromJson(core.schemaToJson(any))).toEqual(any)
      }),
      RUNS,
    )
  })

  test('column options become the metadata that Spark reads', () => {
    const declared = schema({ id: column(types.long, { nullable: false, identity: { start: 2n ** 62n } }) })
    expect(core.schemaToJson(declared)).toBe(
      '{"type":"struct","fields":[{"name":"id","type":"long","nullable":false,"metadata":{"delta.identity.start":4611686018427387904,"delta.identity.step":1,"delta.identity.allowExplicitInsert":false}}]}',
    )
  })

  test('a user-defined type reads as its storage type and is written back as it came', () => {
    const text = withType('{"type":"udt","class":"Point","sqlType":"double"}')
    expect(core.formatType(core.schemaFromJson(text))).toBe('struct<x:double>')
    expect(core.schemaToJson(core.schemaFromJson(text))).toBe(text)
  })

  test.each([
    ['{', 'INVALID_SCHEMA'],
    ['"long"', 'INVALID_SCHEMA'],
    [withType('"decimal(39,0)"'), 'INVALID_SCHEMA'],
    [withType('"geometry"'), 'UNSUPPORTED_TYPE'],
    [withType(`${'{"type":"array","elementType":'.repeat(101)}"long"${'}'.repeat(101)}`), 'LIMIT_EXCEEDED'],
  ])('bad schema %# is refused', (text, code) => {
    expect(thrownBy(() => core.schemaFromJson(text)).code).toBe(code)
  })

  test('the builder refuses the slips that JavaScript allows', () => {
    const missing = undefined as never
    for (const spec of [missing, 'long', types.decimal, types.array(missing), column(missing, {})]) {
      expect(thrownBy(() => schema({ x: spec as never }))).toMatchObject({ code: 'INVALID_SCHEMA', column: 'x' })
    }
    expect(thrownBy(() => schema({ x: column(types.long, { nulable: false } as never) })).message).toContain(
      "'nullable'?",
    )
    expect(thrownBy(() => schema({ id: types.long, ID: types.long })).code).toBe('INVALID_SCHEMA')
  })
})

test("crc32 is zlib's", () => {
  fc.assert(
    fc.property(fc.uint8Array({ maxLength: 100, size: 'max' }), (bytes) => core.crc32(bytes) === zlibCrc32(bytes)),
    RUNS,
  )
})
