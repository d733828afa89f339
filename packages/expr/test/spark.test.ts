import { DeltaError } from '@siltlake/core/internal'
import { describe, expect, it } from 'vitest'
import { errorOf, fixture, run, sparkTable } from './helpers.ts'

interface Answer {
  sql: string
  type?: string
  values?: (string | null)[]
  error?: string | null
}

const answers: Answer[] = fixture('spark-answers.jsonl')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))
const table = sparkTable()

describe('the same as Spark 4.1', () => {
  it.each(answers.filter((answer) => answer.type))('$sql', ({ sql, type, values }) => {
    const shown = type === 'binary' ? `hex(${sql})` : `CAST(${sql} AS STRING)`
    expect({ type: run(`typeof(${sql})`, table)[0], values: run(shown, table) }).toEqual({ type, values })
  })

  it.each(answers.filter((answer) => !answer.type))('$sql fails', ({ sql, error }) => {
    const thrown = errorOf(() => run(`CAST(${sql} AS STRING)`, table))
    expect(thrown).toBeInstanceOf(DeltaError)
    if (thrown.code === 'EVALUATION_FAILED' && error) expect(thrown.condition).toBe(error)
  })
})
