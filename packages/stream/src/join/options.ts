import { checkOptions, type Flatten, type Row } from '@siltlake/core/internal'
import type { Params } from '@siltlake/expr'
import { copyOptions } from '@siltlake/scan/internal'
import { checkChoice } from '@siltlake/write/internal'
import { refuseRunOptions } from '../source/options.ts'
import { invalid, paramsJson } from '../stream.ts'

export type JoinType = 'inner' | 'left' | 'right' | 'full'

export interface JoinOptions<Type extends JoinType = JoinType, Columns extends string | undefined = string> {
  /** A SQL predicate over both sides, such as `l.id = r.id`. */
  readonly on: string
  /** `inner` by default. */
  readonly type?: Type
  /** A SQL select list. By default every column, and only once if `on` equates two of one name. */
  readonly columns?: Columns
  /** Values for the `:name` markers in `on` and `columns`. */
  readonly params?: Params
  /** `l` by default. */
  readonly leftAlias?: string
  /** `r` by default. */
  readonly rightAlias?: string
}

/** How late one side's rows may be. */
export interface Watermark<Output = Row> {
  /** The event time: a timestamp or a whole number. */
  readonly column: (keyof Output & string) | `${keyof Output & string}.${string}`
  /** How far a row may lie behind the side's newest: an interval such as `10 minutes`, or a number for numbers. */
  readonly delay: string | number | bigint
}

export interface JoinStreamsOptions<
  Left = Row,
  Right = Row,
  Type extends JoinType = JoinType,
  Columns extends string | undefined = string,
> extends JoinOptions<Type, Columns> {
  /** With time bounds in `on`, these let the join forget rows. An outer join needs them. */
  readonly watermarks?: { readonly left: Watermark<Left>; readonly right: Watermark<Right> }
}

type Padded<Side, Pads> = Pads extends true ? { [Key in keyof Side]: Side[Key] | null } : Side

/** The row that a join gives. */
export type JoinedRow<Left, Right, Type, Columns> = [Columns] extends [undefined]
  ? Flatten<
      Padded<Omit<Left, keyof Right>, Type extends 'right' | 'full' ? true : false> &
        Padded<Omit<Right, keyof Left>, Type extends 'left' | 'full' ? true : false> & {
          [Key in keyof Left & keyof Right]: Left[Key] | Right[Key]
        }
    >
  : Row

export type JoinSide = 'left' | 'right'

/** Whether a side's rows are given even if they match nothing. */
export function keepsUnmatched({ type }: JoinOptions, side: JoinSide): boolean {
  return type === side || type === 'full'
}

/** Gives a copy, as the options are used long after the call. */
export function checkJoinOptions<Options extends JoinOptions>(
  name: string,
  options: Options,
  types: readonly JoinType[],
  others: readonly string[] = [],
): Options {
  checkOptions(name, options, [...others, 'on', 'type', 'columns', 'params', 'leftAlias', 'rightAlias'])
  refuseRunOptions(name, options)
  checkChoice('type', options.type, types)
  const { on, columns = '*', leftAlias = 'l', rightAlias = 'r' } = options
  if (typeof on !== 'string') invalid(`${name} needs on: a SQL predicate such as 'l.id = r.id'`)
  if (typeof columns !== 'string') invalid('The columns of a join must be a SQL select list, as one string')
  if (
    typeof leftAlias !== 'string' ||
    typeof rightAlias !== 'string' ||
    leftAlias.toLowerCase() === rightAlias.toLowerCase()
  )
    invalid('leftAlias and rightAlias must be two different names')
  return copyOptions(options)
}

/** What decides which rows match. */
export function joinQuery({ type = 'inner', on, params, leftAlias = 'l', rightAlias = 'r' }: JoinOptions): unknown[] {
  return [type, on, paramsJson(params), leftAlias, rightAlias]
}
