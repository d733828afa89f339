import { DeltaError, type ErrorCode, getOwn, quote } from '@siltlake/core/internal'
import type { FastifyError } from 'fastify'
import { sqlStateOf, tooLarge } from '../errors.ts'
import type { Warehouse } from '../warehouse.ts'

/** By SQLSTATE, or by its first two characters. */
const STATUSES: Readonly<Record<string, number>> = {
  '28': 401,
  '2B': 409,
  '3F': 404,
  '40': 409,
  '40003': 500,
  '42501': 403,
  '42704': 404,
  '42710': 409,
  '42P01': 404,
  '42P06': 409,
  '42P07': 409,
  '53': 503,
  '57': 504,
  '57P01': 503,
  '58': 500,
  XX: 500,
}

export interface ErrorBody {
  readonly code: ErrorCode
  readonly message: string
  readonly sqlState: string
  readonly retryable: boolean
  readonly line?: number
  readonly position?: number
}

export function errorBody(error: DeltaError): ErrorBody {
  const { code, message, retryable, line, position } = error
  return { code, message, sqlState: sqlStateOf(error), retryable, line, position }
}

export function failure(
  thrown: unknown,
  warehouse: Warehouse,
  bodyLimit: number,
  hasLoggedIn: boolean,
): { status: number; error: ErrorBody } {
  const { statusCode = 500, message: problem, validation } = thrown as FastifyError
  const unknown = validation?.[0].params.additionalProperty
  const message = typeof unknown === 'string' ? `The request has an unknown member ${quote(unknown)}` : problem
  if (statusCode === 413) return { status: 413, error: errorBody(tooLarge(bodyLimit)) }
  if (statusCode < 500) return { status: statusCode, error: errorBody(new DeltaError('INVALID_ARGUMENT', message)) }
  const error = errorBody(hasLoggedIn ? warehouse.explain(thrown) : warehouse.explainToStranger(thrown))
  const status = getOwn(STATUSES, error.sqlState) ?? getOwn(STATUSES, error.sqlState.slice(0, 2)) ?? 400
  return { status: status === 401 && error.code === 'LIMIT_EXCEEDED' ? 429 : status, error }
}
