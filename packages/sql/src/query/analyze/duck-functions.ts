// Functions that Spark's expressions lack are DuckDB's own, and DuckDB says what they give.
import { type DataType, DeltaError, didYouMean, type Field, hasCode, quote, someType } from '@siltlake/core/internal'
import { type Bound, functionNames, literal } from '@siltlake/expr/internal'
import { castSql } from '../duck/types.ts'
import type { Emitter } from '../emit/emitter.ts'
import type { QueryCall } from '../syntax/ast.ts'
import { AGGREGATES, type AggregateSite } from './aggregates.ts'
import type { Analysis } from './analysis.ts'
import { unsupported } from './plan.ts'
import type { Scope } from './scope.ts'

/** Asks DuckDB for the columns of a query. */
export type Probe = (sql: (out: Emitter) => string) => Promise<Field[]>

/** All that a restricted query may call of DuckDB's own. Each computes from its arguments alone. */
const HARMLESS = new Set(
  `approx_quantile arg_max arg_min array_length array_slice array_to_string date_diff date_sub datediff entropy epoch epoch_ms epoch_us even favg fsum gamma gcd
  geomean hamming histogram isfinite isinf isodow isoyear jaccard jaro_similarity jaro_winkler_similarity json_extract
  json_extract_string json_keys json_type json_valid lcm lgamma list list_avg list_concat list_contains list_distinct
  list_extract list_has_all list_has_any list_max list_min list_position list_reverse list_slice list_sort list_sum
  list_unique list_value mad nfc_normalize prefix product quantile quantile_cont quantile_disc regexp_full_match
  regexp_matches sha256 starts_with ends_with strftime string_split string_to_array strip_accents strlen strpos strptime
  suffix timezone try_strptime unicode week yearweek`.split(/\s+/),
)

/** Spark's functions that are missing here. DuckDB has some of the names, with other results. */
const MISSING = new RegExp(
  `^(?:${String.raw`(?:try_)?(?:aes_\w+|to_(?:number|time)|parse_url|reflect|validate_utf8) (?:bitmap|hll|input_file|kll|st|theta|xpath)_\w+
  (?:from|to|schema_of)_(?:avro|csv|protobuf|xml) approx_top_k\w* collation count_min_sketch current_time histogram_numeric
  is_valid_utf8 java_method make_time make_valid_utf8 monotonically_increasing_id quote randstr schema_of_json
  schema_of_variant_agg sentences session_window shuffle spark_partition_id time_diff time_trunc to_char to_varchar uniform
  version window_time xpath`.replace(/\s+/g, '|')})$`,
)

export function checkDuckName(name: string, { restricted }: Analysis, allowed: ReadonlySet<string>): void {
  if (!/^[a-z]\w*$/.test(name) || name.startsWith('silt_') || (restricted && !allowed.has(name)))
    throw unknownFunction(name, restricted)
}

export function unknownFunction(name: string, restricted: boolean): DeltaError {
  const hint = didYouMean(name, [...functionNames(), ...Object.keys(AGGREGATES), ...HARMLESS])
  const message = `There is no function ${quote(name)}${restricted ? ' that this user may call' : ''}.${hint}`
  return new DeltaError('UNKNOWN_FUNCTION', message, { condition: 'UNRESOLVED_ROUTINE', value: name })
}

export async function bindDuckFunction(
  { name, over }: QueryCall,
  args: readonly Bound[],
  site: AggregateSite,
  { analysis }: Scope,
): Promise<Bound> {
  if (MISSING.test(name)) throw unsupported(`The function ${name}`)
  checkDuckName(name, analysis, HARMLESS)
  if (args.some(({ type }) => someType(type, ({ kind }) => kind === 'variant')))
    throw unsupported(`A VARIANT as an argument of DuckDB's function ${name}`)
  const typeOf = async (clause: string): Promise<DataType> => {
    const sql = (out: Emitter): string => {
      const columns = args.map(({ type }, at) => `${castSql('NULL', type)} AS a${at}`)
      const list = args.map((arg, at) => (arg.op === 'literal' ? out.emit(literal(arg.type, arg.value)) : `a${at}`))
      return `SELECT ${name}(${list.join(', ')})${clause} FROM (SELECT ${[...columns, '1'].join(', ')})`
    }
    return (await analysis.probe(sql))[0].type
  }
  const type = await typeOf(over ? ' OVER ()' : '').catch((error: unknown) => {
    throw hasCode(error, 'UNKNOWN_FUNCTION') ? unknownFunction(name, false) : error
  })
  // Of the functions that need no window, only aggregates can have one.
  const kind = await typeOf(' OVER ()').then(
    () => 'aggregate' as const,
    () => 'scalar' as const,
  )
  return site.compute(name, args, type, { kind, volatile: args.length === 0 })
}
