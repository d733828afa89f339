import {
  andBits,
  type Batch,
  type Bitmap,
  bitmapBytes,
  type Column,
  constantColumn,
  copyBits,
  fromScalars,
  nullColumn,
  type Scalar,
} from '@siltlake/core/internal'
import { type Bound, type Call, childrenOf } from '../bound.ts'
import { mismatch, unlessFailing } from '../failure.ts'
import type { ScalarFunction } from '../functions/definition.ts'
import { requireFunction } from '../functions/registry.ts'
import { sqlTypeName } from '../types/sql-types.ts'
import { batchFrame, type Evaluator } from './frame.ts'
import { fastReader, mapRows } from './rows.ts'
import { rowsHolding } from './truth.ts'

const compiled = new WeakMap<Bound, Evaluator>()

/** The expression's value for each row. The batch needs only the `referencedPaths`, in any order. */
export function evaluate(expr: Bound, batch: Batch): Column {
  if (batch.length === 0) return nullColumn(expr.type, 0)
  let evaluator = compiled.get(expr)
  if (!evaluator) compiled.set(expr, (evaluator = compile(expr)))
  return evaluator(batchFrame(batch), null)
}

/** The rows for which the predicate is true, and not false or null. The bitmap is the caller's own. */
export function matchingRows(predicate: Bound, batch: Batch): Bitmap {
  if (predicate.type.kind !== 'boolean')
    throw mismatch(`A condition must be boolean, not ${sqlTypeName(predicate.type)}`)
  const matches = new Uint8Array(bitmapBytes(batch.length))
  copyBits(rowsHolding(evaluate(predicate, batch), true), batch.length, matches, 0)
  return matches
}

/** Whether the same rows always give the same results. */
export function isDeterministic(expr: Bound): boolean {
  return !(expr.op === 'call' && requireFunction(expr.name).volatile) && childrenOf(expr).every(isDeterministic)
}

function compile(expr: Bound): Evaluator {
  switch (expr.op) {
    case 'literal':
      return (frame) => constantColumn(expr.type, expr.value, frame.length)
    case 'column':
      return (frame) => frame.column(expr)
    case 'variable':
      return (frame) => frame.variable(expr.id)
    case 'lambda':
      return compile(expr.body)
    case 'call': {
      const inputs = expr.args.map(compile)
      const { columnar, scalar, acceptsNull = false } = requireFunction(expr.name)
      const vectorised = columnar?.(expr, inputs)
      if (vectorised) return vectorised
      if (!scalar) throw mismatch(`${expr.name} cannot be evaluated before it is bound`)
      return rowByRow(expr, inputs, scalar(expr), acceptsNull)
    }
  }
}

function rowByRow(node: Call, inputs: readonly Evaluator[], compute: ScalarFunction, acceptsNull: boolean): Evaluator {
  const strict = compute as (...values: Scalar[]) => Scalar
  const apply = node.lenient ? (...values: Scalar[]): Scalar => unlessFailing(() => strict(...values)) ?? null : strict
  const alwaysNull = !acceptsNull && node.args.some((arg) => arg.op === 'literal' && arg.value === null)
  return (frame, active) => {
    if (alwaysNull) return nullColumn(node.type, frame.length)
    let live = active
    const readers = node.args.map((arg, index) => {
      if (arg.op === 'literal') return () => arg.value
      // As in Spark, a null argument spares the row from the arguments after it.
      const column = inputs[index](frame, live)
      if (!acceptsNull) live = andBits(live, column.validity, frame.length)
      return fastReader(column)
    })
    const [first, second] = readers
    const results = mapRows(
      frame.length,
      live,
      readers.length === 1
        ? (row) => apply(first(row))
        : readers.length === 2
          ? (row) => apply(first(row), second(row))
          : (row) => apply(...readers.map((read) => read(row))),
    )
    return fromScalars(node.type, results)
  }
}
