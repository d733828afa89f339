import type { Decimal } from '../values/decimal.ts'
import type { PlainDate } from '../values/plain-date.ts'
import type { Timestamp } from '../values/timestamp.ts'
import type { Variant } from '../values/variant.ts'

/** A row of a table whose columns the compiler does not know. */
export type Row = Record<string, unknown>

/** Makes editors show an object type's members, not how it was derived. */
export type Flatten<T> = { [Key in keyof T]: T[Key] } & {}

/** What `write` takes for a value that reads back as `Value`. */
export type ValueInput<Value> = Value extends bigint
  ? bigint | number | `${bigint}`
  : Value extends Decimal
    ? Decimal | bigint | number | string
    : Value extends Timestamp | PlainDate
      ? Value | Date | string
      : Value extends Variant
        ? NonNullable<unknown>
        : Value extends Uint8Array | Date
          ? Value
          : Value extends readonly (infer Element)[]
            ? readonly ValueInput<Element>[]
            : Value extends ReadonlyMap<infer Key, infer Item>
              ? | ReadonlyMap<ValueInput<Key>, ValueInput<Item>>
                | (Key extends string ? Readonly<Record<string, ValueInput<Item>>> : never)
              : Value extends object
                ? RowInput<Value>
                : Value

/** What `write` takes for a row that reads back as `Output`: nullable columns may be left out. */
export type RowInput<Output> = string extends keyof Output
  ? object
  : Flatten<
      { readonly [Key in keyof Output as null extends Output[Key] ? never : Key]: ValueInput<Output[Key]> } & {
        readonly [Key in keyof Output as null extends Output[Key] ? Key : never]?: ValueInput<Output[Key]>
      }
    >

/** A value as `values: 'json'` gives it. NaN and the infinities, too, come as strings. */
export type JsonForm<Value> = Value extends bigint | Decimal | Timestamp | PlainDate | Uint8Array
  ? string
  : Value extends Variant
    ? unknown
    : Value extends readonly (infer Element)[]
      ? JsonForm<Element>[]
      : Value extends ReadonlyMap<infer Key, infer Item>
        ? Key extends string
          ? Record<string, JsonForm<Item>>
          : [JsonForm<Key>, JsonForm<Item>][]
        : Value extends object
          ? { [Key in keyof Value]: JsonForm<Value[Key]> }
          : Value
