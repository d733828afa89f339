import { BOOLEAN, INTEGER, STRING } from '../types/sql-types.ts'
import { type Functions, signature, simple } from './definition.ts'

function levenshtein(left: string, right: string, threshold = Infinity): number {
  const target = Array.from(right)
  const costs = Int32Array.from({ length: target.length + 1 }, (_, at) => at)
  for (const character of left) {
    let diagonal = costs[0]++
    for (let at = 1; at < costs.length; at++) {
      const replaced = diagonal + Number(character !== target[at - 1])
      diagonal = costs[at]
      costs[at] = Math.min(replaced, diagonal + 1, costs[at - 1] + 1)
    }
  }
  return costs[target.length] > threshold ? -1 : costs[target.length]
}

/** The letters for each digit, from 1. */
const SOUNDS = ['BFPV', 'CGJKQSXZ', 'DT', 'L', 'MN', 'R']

function soundex(text: string): string {
  if (!/^[a-z]/i.test(text)) return text
  const digitOf = (letter: string): number => SOUNDS.findIndex((letters) => letters.includes(letter)) + 1
  const [first, ...rest] = text.replace(/[a-z]/g, (letter) => letter.toUpperCase())
  const digits = [first, ...rest.filter((letter) => letter !== 'H' && letter !== 'W')].map(digitOf)
  const code = digits.filter((digit, at) => at > 0 && digit > 0 && digit !== digits[at - 1])
  return `${first}${code.join('')}000`.slice(0, 4)
}

type Mark = string | null

function mask(text: Mark, upper: Mark = 'X', lower: Mark = 'x', digit: Mark = 'n', other: Mark = null): Mark {
  const markFor = (unit: string): Mark =>
    /\p{Lu}/u.test(unit) ? upper : /\p{Ll}/u.test(unit) ? lower : /\p{Nd}/u.test(unit) ? digit : other
  return text && text.replace(/[^]/g, (unit) => markFor(unit) ?? unit)
}

function passesLuhn(text: string): boolean {
  const doubled = Array.from(text)
    .reverse()
    .map((digit, at) => Number(digit) * (1 + (at % 2)))
  return /^\d+$/.test(text) && doubled.reduce((sum, value) => sum + (value > 9 ? value - 9 : value), 0) % 10 === 0
}

export const WORDS: Functions = {
  levenshtein: simple([STRING, STRING, INTEGER], INTEGER, levenshtein, 2),
  soundex: simple([STRING], STRING, soundex),
  mask: {
    ...signature({ takes: [STRING, STRING, STRING, STRING, STRING], least: 1, gives: STRING }),
    acceptsNull: true,
    scalar: () => mask,
  },
  luhn_check: simple([STRING], BOOLEAN, passesLuhn),
}
