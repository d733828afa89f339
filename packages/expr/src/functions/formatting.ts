import {
  type DataType,
  formatScaled,
  isFloating,
  isIntegral,
  isNumeric,
  quote,
  type Scalar,
  type ScaledNumber,
} from '@siltlake/core/internal'
import { coerceArgument, NUMERIC } from '../bind/coerce.ts'
import { call } from '../bound.ts'
import { textMaker } from '../cast/to-text.ts'
import { failure } from '../failure.ts'
import { checkValueSize } from '../limits.ts'
import { bitsOf, decimalHolding, magnitude, rescale, scaledOf } from '../types/numeric.ts'
import { INTEGER, sqlTypeName, STRING } from '../types/sql-types.ts'
import { type Functions, signature } from './definition.ts'

const SPECIFIER = /%(?:(\d+)\$)?([-+ 0,(]*)(\d+)?(?:\.(\d+))?([^]?)/g
const MAX_PLACES = 340
/** The most that `toFixed` gives. */
const EXACT_PLACES = 100

function grouped(digits: string): string {
  return digits.replace(/^\d+/, (whole) => whole.replace(/\B(?=(?:\d{3})+$)/g, ','))
}

function scientific(number: ScaledNumber, places: number): string {
  const exponent = number.unscaled === 0n ? 0 : decimalHolding({ ...number, scale: 0 }).precision - 1 - number.scale
  const digits = formatScaled(rescale(number.unscaled, number.scale + exponent, places), places)
  const carried = digits.startsWith('10')
  const power = exponent + Number(carried)
  return `${carried ? `1${digits.slice(2)}` : digits}e${power < 0 ? '-' : '+'}${String(Math.abs(power)).padStart(2, '0')}`
}

/** One conversion of Java's `String.format`; undefined when it does not apply to the type. */
function converted(
  value: Scalar,
  type: DataType,
  letter: string,
  flags: string,
  width: number,
  places?: number,
): string | undefined {
  if (letter === 'b') return String(value !== null && value !== false)
  if (value === null || letter === 's') return (value === null ? 'null' : textMaker(type)(value)).slice(0, places)
  if (!isNumeric(type) || !(isIntegral(type) ? 'dxoc' : 'fe').includes(letter)) return undefined
  const number = scaledOf(value, type)
  if (!number) return textMaker(type)(value)
  if (letter === 'c')
    return number.unscaled >= 0n && number.unscaled <= 0x10ffffn ? String.fromCodePoint(Number(value)) : undefined
  const zeros = flags.includes('0') ? width : 0
  if (letter === 'x' || letter === 'o')
    return BigInt.asUintN(bitsOf(type), number.unscaled)
      .toString(letter === 'x' ? 16 : 8)
      .padStart(zeros, '0')
  const size = { unscaled: magnitude(number.unscaled), scale: number.scale }
  const scale = letter === 'd' ? 0 : Math.min(places ?? 6, MAX_PLACES)
  const digits =
    letter === 'e' ? scientific(size, scale) : formatScaled(rescale(size.unscaled, size.scale, scale), scale)
  const [before, after] =
    number.unscaled >= 0n ? [/[+ ]/.exec(flags)?.[0] ?? '', ''] : flags.includes('(') ? ['(', ')'] : ['-', '']
  return before + ((flags.includes(',') ? grouped(digits) : digits) + after).padStart(zeros - before.length, '0')
}

function formatString(format: string, values: readonly Scalar[], types: readonly DataType[]): string {
  let next = 0
  return format.replace(
    SPECIFIER,
    (
      specifier,
      position: string | undefined,
      flags: string,
      digits = '0',
      places: string | undefined,
      letter: string,
    ) => {
      if (letter === '%' || letter === 'n') return letter === 'n' ? '\n' : letter
      const [index, width] = [position ? Number(position) - 1 : next++, Number(digits)]
      checkValueSize('format_string', width)
      const type: DataType | undefined = types[index]
      const text =
        type && letter
          ? converted(values[index], type, letter.toLowerCase(), flags, width, places ? Number(places) : undefined)
          : undefined
      if (text === undefined) {
        throw failure(
          'INVALID_PARAMETER_VALUE',
          `${quote(specifier)} cannot format ${type ? sqlTypeName(type) : 'a missing argument'}`,
          format,
        )
      }
      const cased = letter === letter.toUpperCase() ? text.toUpperCase() : text
      return flags.includes('-') ? cased.padEnd(width) : cased.padStart(width)
    },
  )
}

function formatNumber(value: Scalar, type: DataType, wanted: number): string | null {
  if (wanted < 0) return null
  const places = Math.min(wanted, MAX_PLACES)
  // Ties are judged on a double's exact value, not on its shortest digits.
  const number = scaledOf(
    isFloating(type) && Math.abs(Number(value)) < 1e15 ? (value as number).toFixed(EXACT_PLACES) : value,
    type,
  )
  if (!number) return Number.isNaN(value) ? 'NaN' : Number(value) < 0 ? '-∞' : '∞'
  const digits = formatScaled(rescale(magnitude(number.unscaled), number.scale, places, 'half-even'), places)
  return (number.unscaled < 0n ? '-' : '') + grouped(digits)
}

export const FORMATTING: Functions = {
  'format_string, printf': {
    arity: [1, Infinity],
    acceptsNull: true,
    bind: ([format, ...values], { name }) => call(name, [coerceArgument(name, 0, format, STRING), ...values], STRING),
    scalar({ args }) {
      const types = args.slice(1).map((arg) => arg.type)
      return (format: string | null, ...values: Scalar[]) => format && formatString(format, values, types)
    },
  },
  format_number: {
    ...signature({ takes: [NUMERIC, INTEGER], gives: STRING }),
    scalar:
      ({ args }) =>
      (value: Scalar, places: number) =>
        formatNumber(value, args[0].type, places),
  },
}
