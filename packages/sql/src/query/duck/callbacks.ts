// DuckDB calls back into `expr` for every expression that it would not compute as Spark does.
import type { Connection, DataChunk, ScalarFunctionInfo, Vector } from '@duckdb/node-bindings'
import { type DataType, messageOf, type StructType } from '@siltlake/core/internal'
import { type Bound, evaluate } from '@siltlake/expr/internal'
import { duck } from './bindings.ts'
import { fromVector } from './from-vector.ts'
import { toVector } from './to-vector.ts'
import { logicalType, typeSql } from './types.ts'

export interface Callback {
  readonly expr: Bound
  /** The arguments of the call, after the first, which is the callback's number. */
  readonly inputs: StructType
  readonly onFailure: (error: unknown) => void
}

/** A DuckDB function has one result type and cannot be dropped, so queries share one for each type. */
export class Callbacks {
  /** Runs no query, so registering on it never waits for one. */
  readonly #connection: Connection
  readonly #functions = new Map<string, string>()
  readonly #live = new Map<number, Callback>()
  #count = 0

  constructor(connection: Connection) {
    this.#connection = connection
  }

  /** How many functions DuckDB holds. */
  get size(): number {
    return this.#functions.size
  }

  add(callback: Callback): number {
    this.#live.set(++this.#count, callback)
    return this.#count
  }

  remove(id: number): void {
    this.#live.delete(id)
  }

  functionFor(type: DataType, volatile: boolean): string {
    const key = `${volatile} ${typeSql(type)}`
    let name = this.#functions.get(key)
    if (name) return name
    this.#functions.set(key, (name = `silt_evaluate_${this.#functions.size}`))
    const definition = duck.create_scalar_function()
    duck.scalar_function_set_name(definition, name)
    duck.scalar_function_set_varargs(definition, duck.create_logical_type(duck.Type.ANY))
    duck.scalar_function_set_return_type(definition, logicalType(type))
    duck.scalar_function_set_special_handling(definition)
    if (volatile) duck.scalar_function_set_volatile(definition)
    duck.scalar_function_set_function(definition, (info, input, output) => this.#run(info, input, output))
    duck.register_scalar_function(this.#connection, definition)
    duck.destroy_scalar_function_sync(definition)
    return name
  }

  #run(info: ScalarFunctionInfo, input: DataChunk, output: Vector): void {
    const length = duck.data_chunk_get_size(input)
    if (length === 0) return
    const read = (index: number, type: DataType, rows: number): ReturnType<typeof fromVector> =>
      fromVector(duck.data_chunk_get_vector(input, index), type, rows)
    const callback = this.#live.get(Number(read(0, { kind: 'long' }, 1).values[0]))
    if (!callback) return duck.scalar_function_set_error(info, 'The query has ended')
    try {
      const { expr, inputs } = callback
      const columns = inputs.fields.map(({ type }, index) => read(index + 1, type, length))
      toVector(output, evaluate(expr, { schema: inputs, length, columns }))
    } catch (error) {
      callback.onFailure(error)
      duck.scalar_function_set_error(info, `${FAILURE_MARK}${messageOf(error)}`)
    }
  }
}

/** Starts the message with which DuckDB reports a callback's failure. */
export const FAILURE_MARK = 'Evaluation failed: '
