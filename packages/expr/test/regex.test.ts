import { ROUNDS, faultsIn, mutateSql, oneOf, type Random, seeded, thrownBy } from '@siltlake/testkit'
import { expect, it, vi } from 'vitest'
import { run } from './helpers.ts'

vi.setConfig({ testTimeout: 120_000 * ROUNDS })

const value = (sql: string, params?: Record<string, string>) => run(sql, undefined, params)[0]

it.each<[string, unknown]>([
  ["repeat('a', 2000) || '!' RLIKE '^(a+)+$'", false],
  ["repeat('a', 2000) || '!' RLIKE '^(a|aa)*$'", false],
  ["repeat('word ', 2000) || '!' RLIKE '^(\\\\w+\\\\s?)*$'", false],
  ["repeat('a', 300000) RLIKE '.*b'", false],
  ["length(regexp_extract(repeat('ab', 100000), '(a|b)*', 0))", 200_000],
  ["contains(repeat('a', 1000000) || 'b', repeat('a', 500000) || 'b')", true],
  ["repeat('ab', 500000) LIKE '%' || repeat('ab', 40) || '%b'", true],
  ["contains(repeat('aab', 500), repeat('aab', 40) || 'b')", false],
])('answers %s', (sql, expected) => {
  expect(value(sql)).toBe(expected)
})

it.each([
  "split(repeat('a', 5000), 'a*a*a*a*b')",
  "repeat('a', 1000000) LIKE '%' || repeat('a', 1000) || '_b'",
  "to_date(repeat('1', 60) || '!', repeat('[d]', 60))",
  "'a' RLIKE repeat('a', 300000)",
  "regexp_replace(repeat('a', 1000), '', repeat('b', 1000000))",
])('refuses %s', (sql) => {
  expect(thrownBy(() => value(sql)).code).toBe('LIMIT_EXCEEDED')
})

// The answers are those of java.util.regex in Java 17.
it.each([
  ['ab', '(?:(a)|b)+', '<a>'],
  ['aab', '(a*)*b', '<>'],
  ['ab', '(|a)+', '<>a<>b<>'],
  ['b', '(a)?b\\1', 'b'],
  ['aab', '(?<=(a+))b', 'aa<a>'],
  ['aA', '(?i)(a)\\1', '<a>'],
  ['ÉÉ', '((?iu)é)é', 'ÉÉ'],
  ['a\r\n', '()$', 'a<>\r\n<>'],
  ['😀😀b', '(.)*😀b', '<😀>'],
])('replaces in %j by %s as Java does', (text, pattern, expected) => {
  expect(value("regexp_replace(:text, :pattern, '<$1>')", { text, pattern })).toBe(expected)
})

function anyPattern(random: Random, depth = 0): string {
  const atom = () =>
    depth > 1 || random(3)
      ? oneOf(random, ['a', 'b', '😀', '.', '[^a]', '\\w', '^', '$', '\\b', '\\R'])
      : `${oneOf(random, ['(', '(', '(?:', '(?=', '(?!', '(?<=', '(?<!'])}${anyPattern(random, depth + 1)})`
  const repeat = () => (random(3) ? '' : oneOf(random, ['*', '+', '?', '{2}', '{1,2}', '*?', '+?', '??']))
  const sequence = () => Array.from({ length: 1 + random(3) }, () => atom() + repeat()).join('')
  return random(4) ? sequence() : `${sequence()}|${sequence()}`
}

it('never splits a character', () => {
  expect(value("split('a😀', '\\\\B')")).toEqual(['a😀', ''])
})

it('matches alike on either engine', () => {
  const random = seeded(ROUNDS)
  for (let left = 400 * ROUNDS; left > 0; left--) {
    const text = Array.from({ length: random(9) }, () => oneOf(random, ['a', 'a', 'b', '😀', ' ', '\n'])).join('')
    const source = `(?:${anyPattern(random)})()`
    const replaced = (pattern: string) => value("regexp_replace(:text, :pattern, '<$0,$1>')", { text, pattern })
    // An atomic group means nothing here, but JavaScript's engine has none.
    expect(replaced(source), `${source} on ${JSON.stringify(text)}`).toBe(replaced(`${source}(?>)`))
  }
})

it('takes or refuses mutated patterns', async () => {
  const patterns = [
    '(?<n>a|b{2,3}?)\\k<n>[^\\p{L}&&[c-f\\x41]]++',
    '(?ix)\\Qa.\\E(?<!\\u0041\\x{1F600})\\0101\\cA$|(?>\\P{IsLatin})*',
  ]
  const make = (random: Random) => mutateSql(patterns, random).replaceAll(' ', '')
  expect(await faultsIn(300, make, (pattern) => value("split('aab A.😀', :pattern)", { pattern }))).toEqual([])
})
