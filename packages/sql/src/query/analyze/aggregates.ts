// Spark's aggregates and window functions, with Spark's types, in terms of DuckDB's.
import {
  arrayType,
  type DataType,
  decimalType,
  isIntegral,
  isNested,
  isNumeric,
  MAX_PRECISION,
} from '@siltlake/core/internal'
import { type Bound, checkOrderable, literal, sqlTypeName } from '@siltlake/expr/internal'
import type { SortKey } from '../emit/sorting.ts'
import { applied, converted, invalidQuery } from './plan.ts'

export interface ComputeOptions {
  readonly where?: Bound
  readonly distinct?: boolean
  /** The call's ORDER BY is not passed on. */
  readonly unordered?: boolean
  /** The position of an argument that only orders the rows. */
  readonly sortsBy?: number
  readonly skipsNulls?: boolean
  readonly kind?: 'aggregate' | 'scalar'
  readonly volatile?: boolean
}

export interface AggregateSite {
  readonly name: string
  readonly orderBy: readonly SortKey[]
  readonly isWindow: boolean
  readonly isDistinct: boolean
  readonly ignoreNulls: boolean
  /** DuckDB's function, with the call's DISTINCT, ORDER BY, FILTER and OVER, cast to `type`. */
  compute(name: string, args: readonly Bound[], type: DataType, options?: ComputeOptions): Bound
  /** DuckDB's SQL over what `compute` gave. */
  derive(type: DataType, args: readonly Bound[], sql: (...args: string[]) => string): Bound
}

type Bind = (args: readonly Bound[], site: AggregateSite) => Bound
type Definition = readonly [least: number, most: number, bind: Bind]

const [BOOLEAN, INTEGER, LONG, DOUBLE, STRING] = (['boolean', 'integer', 'long', 'double', 'string'] as const).map(
  (kind): DataType => ({ kind }),
)

function table(entries: Readonly<Record<string, Definition>>): Readonly<Record<string, Definition>> {
  return Object.fromEntries(
    Object.entries(entries).flatMap(([names, definition]) => names.split(', ').map((name) => [name, definition])),
  )
}

function checked(arg: Bound, accepts: (type: DataType) => boolean, what: string, { name }: AggregateSite): Bound {
  if (accepts(arg.type) || arg.type.kind === 'void') return arg
  throw invalidQuery(`${name} takes ${what}, not ${sqlTypeName(arg.type)}`, 'DATATYPE_MISMATCH')
}

function number(arg: Bound, site: AggregateSite): Bound {
  checked(arg, (type) => isNumeric(type) || type.kind === 'string', 'a number', site)
  return isNumeric(arg.type) ? arg : converted(arg, DOUBLE)
}

function double(arg: Bound, site: AggregateSite): Bound {
  return converted(number(arg, site), DOUBLE)
}

function truth(arg: Bound, site: AggregateSite): Bound {
  return converted(
    checked(arg, ({ kind }) => kind === 'boolean' || kind === 'string', 'a boolean', site),
    BOOLEAN,
  )
}

function ordered(arg: Bound, { name }: AggregateSite): Bound {
  checkOrderable(name, arg.type)
  return arg
}

function ofDoubles(count: number, name?: string, type = DOUBLE): Definition {
  return [
    count,
    count,
    (args, site) =>
      site.compute(
        name ?? site.name,
        args.map((arg) => double(arg, site)),
        type,
      ),
  ]
}

function widened(precision: number, scale: number): DataType {
  return decimalType(Math.min(precision, MAX_PRECISION), Math.min(scale, MAX_PRECISION))
}

const sum: Bind = ([given], site) => {
  const arg = number(given, site)
  const { type } = arg
  if (type.kind !== 'decimal') return site.compute('sum', [arg], isIntegral(type) ? LONG : DOUBLE)
  const total = site.compute('sum', [arg], widened(type.precision + 10, type.scale))
  // DuckDB lets a sum pass 38 digits. Adding zero checks it.
  if (type.precision + 10 <= MAX_PRECISION) return total
  return { op: 'call', name: '+', args: [total, literal(decimalType(1, 0), 0n)], type: total.type, nullable: true }
}

const lenientSum: Bind = ([given], site) => {
  const arg = number(given, site)
  if (isIntegral(arg.type)) return converted(site.compute('sum', [arg], widened(MAX_PRECISION, 0)), LONG, true)
  return sum([arg], site)
}

const average: Bind = ([given], site) => {
  const arg = number(given, site)
  if (arg.type.kind !== 'decimal') return site.compute('avg', [converted(arg, DOUBLE)], DOUBLE)
  const args = [sum([arg], site), site.compute('count', [arg], LONG)]
  return { op: 'call', name: '/', args, type: widened(arg.type.precision + 4, arg.type.scale + 4), nullable: true }
}

const count: Bind = (args, site) => {
  if (!site.isDistinct && args.every((arg) => arg.op === 'literal' && arg.value !== null))
    return site.compute('count', [], LONG)
  if (args.length <= 1) return site.compute('count', args, LONG)
  const where = applied('and', ...args.map((arg) => applied('isnotnull', arg)))
  return site.compute('count', [applied('struct', ...args)], LONG, { where })
}

const extreme: Bind = ([arg, by], site) => {
  const key = ordered(by ?? arg, site)
  if (!by && !isNested(arg.type)) return site.compute(site.name, [arg], arg.type)
  return site.compute(`arg_${site.name.slice(0, 3)}_null`, [arg, key], arg.type, { sortsBy: 1 })
}

/** Of values that are as common, DuckDB gives the first, so a sorted list settles ties. */
const mode: Bind = ([given, flag], site) => {
  const arg = given ?? (site.orderBy.length === 1 ? site.orderBy[0].expr : undefined)
  if (!arg) throw invalidQuery('mode needs an argument, or WITHIN GROUP (ORDER BY x)', 'WRONG_NUM_ARGS')
  if (given && !(flag?.op === 'literal' && flag.value === true))
    return site.compute('mode', [ordered(arg, site)], arg.type)
  const values = site.compute('list', [ordered(arg, site)], arrayType(arg.type), { unordered: true })
  const order = !given && site.orderBy[0].descending ? 'DESC' : 'ASC'
  return site.derive(arg.type, [values], (list) => `list_mode(list_sort(${list}, '${order}'))`)
}

function moment(name: string, args: readonly Bound[], site: AggregateSite): Bound {
  return site.compute(
    `regr_${name}`,
    args.map((arg) => double(arg, site)),
    DOUBLE,
  )
}

/** DuckDB's own gives NaN where Spark's is null or divides by zero. */
const correlation: Bind = (args, site) => {
  const [pairs, xy, xx, yy] = ['count', 'sxy', 'sxx', 'syy'].map((name) => moment(name, args, site))
  const value = applied('/', xy, applied('sqrt', applied('*', xx, yy)))
  return applied('if', applied('>', pairs, literal(DOUBLE, 1)), value, literal(DOUBLE, null))
}

/** Spark's is that of a population, and DuckDB's that of a sample. */
const skewness: Bind = ([given], site) => {
  const args = [double(given, site)]
  const parts = ['skewness', 'count', 'var_pop'].map((name) => site.compute(name, args, DOUBLE))
  return site.derive(
    DOUBLE,
    parts,
    (sample, n, variance) =>
      `CASE WHEN ${variance} = 0 THEN NULL WHEN ${n} = 2 THEN ${variance} * 0 ELSE ${sample} * (${n} - 2) / sqrt(${n} * (${n} - 1)) END`,
  )
}

function pairedWith(value: Bound, other: Bound): Bound {
  return applied('if', applied('isnull', other), literal(value.type, null), value)
}

function collect(distinct: boolean): Definition {
  const bind: Bind = ([arg], site) => {
    const type = arrayType(arg.type)
    const list = site.compute('list', [arg], type, { distinct, where: applied('isnotnull', arg) })
    return applied('coalesce', list, literal(type, []))
  }
  return [1, 1, bind]
}

function end(name: 'first' | 'last'): Definition {
  const bind: Bind = ([arg, flag], site) => {
    const skipsNulls = site.ignoreNulls || (flag?.op === 'literal' && flag.value === true)
    if (site.isWindow) return site.compute(`${name}_value`, [arg], arg.type, { skipsNulls })
    return site.compute(name, [arg], arg.type, { where: skipsNulls ? applied('isnotnull', arg) : undefined })
  }
  return [1, 2, bind]
}

function quantile(name: string, value: Bound, fraction: Bound, site: AggregateSite, descending = false): Bound {
  const isList = fraction.type.kind === 'array'
  const given = converted(fraction, isList ? arrayType(DOUBLE) : DOUBLE)
  const fractions = given.op === 'literal' ? [given.value].flat() : [null]
  if (!fractions.every((part) => typeof part === 'number' && part >= 0 && part <= 1))
    throw invalidQuery(`${site.name} takes constant fractions from 0 to 1`, 'DATATYPE_MISMATCH')
  const type = isList ? arrayType(value.type) : value.type
  if (!descending) return site.compute(name, [value, given], type, { unordered: true })
  return applied(
    '-',
    literal(DOUBLE, 0),
    site.compute(name, [applied('negative', value), given], type, { unordered: true }),
  )
}

function withinGroup(name: string): Definition {
  const bind: Bind = ([fraction], site) => {
    if (site.orderBy.length !== 1)
      throw invalidQuery(`${site.name} needs WITHIN GROUP (ORDER BY x)`, 'INVALID_WITHIN_GROUP_EXPRESSION')
    const [{ expr, descending }] = site.orderBy
    return quantile(name, double(expr, site), fraction, site, descending)
  }
  return [1, 1, bind]
}

export const AGGREGATES = table({
  count: [0, Infinity, count],
  count_if: [1, 1, ([arg], site) => site.compute('count', [literal(INTEGER, 1)], LONG, { where: truth(arg, site) })],
  approx_count_distinct: [1, 2, ([arg], site) => site.compute(site.name, [arg], LONG)],
  sum: [1, 1, sum],
  try_sum: [1, 1, lenientSum],
  'avg, mean, try_avg': [1, 1, average],
  'min, max': [1, 1, extreme],
  'min_by, max_by': [2, 2, extreme],
  mode: [0, 2, mode],
  'first, first_value, any_value': end('first'),
  'last, last_value': end('last'),
  'collect_list, array_agg': collect(false),
  collect_set: collect(true),
  'bool_and, every': [1, 1, ([arg], site) => site.compute('bool_and', [truth(arg, site)], BOOLEAN)],
  'bool_or, any, some': [1, 1, ([arg], site) => site.compute('bool_or', [truth(arg, site)], BOOLEAN)],
  'bit_and, bit_or, bit_xor': [
    1,
    1,
    ([arg], site) => site.compute(site.name, [checked(arg, isIntegral, 'a whole number', site)], arg.type),
  ],
  'listagg, string_agg': [
    1,
    2,
    ([arg, separator = literal(STRING, '')], site) =>
      site.compute(
        'string_agg',
        [converted(arg, STRING), applied('coalesce', converted(separator, STRING), literal(STRING, ''))],
        STRING,
      ),
  ],
  'stddev, std, stddev_samp': ofDoubles(1, 'stddev_samp'),
  'variance, var_samp': ofDoubles(1, 'var_samp'),
  'stddev_pop, var_pop': ofDoubles(1),
  skewness: [1, 1, skewness],
  kurtosis: ofDoubles(1, 'kurtosis_pop'),
  'covar_pop, covar_samp, regr_intercept, regr_r2, regr_sxx, regr_sxy, regr_syy': ofDoubles(2),
  corr: [2, 2, correlation],
  regr_slope: [2, 2, (args, site) => applied('try_divide', moment('sxy', args, site), moment('sxx', args, site))],
  regr_avgx: [2, 2, ([y, x], site) => average([pairedWith(x, y)], site)],
  regr_avgy: [2, 2, ([y, x], site) => average([pairedWith(y, x)], site)],
  regr_count: ofDoubles(2, 'regr_count', LONG),
  median: [1, 1, ([arg], site) => quantile('quantile_cont', double(arg, site), literal(DOUBLE, 0.5), site)],
  percentile: [2, 2, ([arg, fraction], site) => quantile('quantile_cont', double(arg, site), fraction, site)],
  'percentile_approx, approx_percentile': [
    2,
    3,
    ([arg, fraction], site) => quantile('quantile_disc', arg, fraction, site),
  ],
  percentile_cont: withinGroup('quantile_cont'),
  percentile_disc: withinGroup('quantile_disc'),
  grouping: [1, 1, (args, site) => site.compute('grouping', args, { kind: 'byte' })],
  grouping_id: [1, Infinity, (args, site) => site.compute('grouping', args, LONG)],
})

export const WINDOW_FUNCTIONS = table({
  'row_number, rank, dense_rank': [0, 0, (_, site) => site.compute(site.name, [], INTEGER)],
  'percent_rank, cume_dist': [0, 0, (_, site) => site.compute(site.name, [], DOUBLE)],
  ntile: [1, 1, ([buckets], site) => site.compute(site.name, [converted(buckets, LONG)], INTEGER)],
  'lag, lead': [
    1,
    3,
    ([arg, offset = literal(LONG, 1n), fallback = literal(arg.type, null)], site) =>
      site.compute(site.name, [arg, converted(offset, LONG), converted(fallback, arg.type)], arg.type, {
        skipsNulls: site.ignoreNulls,
      }),
  ],
  nth_value: [
    2,
    2,
    ([arg, nth], site) =>
      site.compute(site.name, [arg, converted(nth, LONG)], arg.type, { skipsNulls: site.ignoreNulls }),
  ],
})
