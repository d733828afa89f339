import { Variant } from '@siltlake/core'
import { bindSelect, parseSchema, parseSelectList } from '@siltlake/expr/internal'
import { expect, test } from 'vitest'
import { batchOf, errorOf, run } from './helpers.ts'

const JSON_TEXT = '{"a":{"b":[7,null,"8"]},"big":9007199254740993,"k k":true,"p":1.50,"x.y":1e2}'
const { metadata, value } = Variant.parse(JSON_TEXT)
const batch = batchOf({ 'v VARIANT': [[metadata, value], null], 's STRING': ['[1]', null] })

test.each<[string, unknown]>([
  ['v:a.b[0]::int', 7],
  ['v:a.b[1]::int', null],
  ['v:a.b[2]::int + 1', 9],
  ['v:a.b[3]::int', null],
  ['v:A::string', null],
  ['v:a::string', '{"b":[7,null,"8"]}'],
  ['v:a:b:[0]::int', 7],
  ["v:['k k']::boolean AND v:`k k`::boolean", true],
  ["v:['x.y']::string", '100.0'],
  ['v:big::bigint', 9007199254740993n],
  ['v:p::string', '1.5'],
  ['v:p::int', 1],
  ['v:p::decimal(5, 3)', 1500n],
  ["variant_get(v, '$.a.b', 'array<double>')", [7, null, 8]],
  ["variant_get(v, '$', 'p double, q int')", [1.5, null]],
  ["variant_get(v, '$.a.b' || replace(s, '1', '0'), 'int')", 7],
  ["try_variant_get(v, '$.big', 'int')", null],
  ["try_variant_get(v, '$.a.b', 'array<date>')", [null, null, null]],
  ['schema_of_variant(v:a)', 'OBJECT<b: ARRAY<VARIANT>>'],
  ['schema_of_variant(v:p)', 'DECIMAL(2,1)'],
  ['parse_json(s):[0]::int', 1],
  ["to_json(try_parse_json(s || ']'))", null],
  ['to_json(s::variant)', '"[1]"'],
  ["to_json(CAST(split(s, '1') AS variant))", '["[","]"]'],
])('%s', (sql, expected) => {
  expect(run(sql, batch)).toEqual([expected, null])
})

test('the variant null is not NULL', () => {
  expect(run('is_variant_null(v:a.b[1])', batch)).toEqual([true, false])
  expect(run('v:a.b[1] IS NULL', batch)).toEqual([false, true])
  expect(run('to_json(to_variant_object(struct(s)))', batch)).toEqual(['{"s":"[1]"}', '{"s":null}'])
})

test('a branch that no row reaches does not fail', () => {
  expect(run("if(s = 'x', parse_json('{'), v:p)::double", batch)).toEqual([1.5, null])
  expect(run("if(s = 'x', v:a::int, 0)", batch)).toEqual([0, 0])
})

test.each([
  ['v:a::int', 'INVALID_VARIANT_CAST'],
  ['v:big::int', 'INVALID_VARIANT_CAST'],
  ["variant_get(v, 'a', 'int')", 'INVALID_VARIANT_GET_PATH'],
  ["parse_json(s || ']')", 'MALFORMED_RECORD_IN_PARSING'],
  ['s:a', 'COLUMN_IS_NOT_VARIANT_TYPE'],
  ['v:a[-1]', 'PARSE_SYNTAX_ERROR'],
  ['struct(1)::variant', 'DATATYPE_MISMATCH'],
  ['v::map<int, int>', 'DATATYPE_MISMATCH'],
  ['is_variant_null(s)', 'DATATYPE_MISMATCH'],
  ['v:a = 1', 'DATATYPE_MISMATCH'],
])('%s fails', (sql, condition) => {
  expect(errorOf(() => run(sql, batch))).toMatchObject({ condition: expect.stringContaining(condition) })
})

test('a path is named for its last key', () => {
  const named = bindSelect(parseSelectList('v:a.b, v:a[0], v:c::int'), parseSchema('v VARIANT'))
  expect(named.map(({ name }) => name)).toEqual(['b', 'a', 'c'])
})
