import { endLogin, login } from './login.ts'

interface Failure {
  readonly code: string
  readonly message: string
  readonly line?: number
  readonly position?: number
}

export class ApiError extends Error {
  readonly code: string
  readonly line: number | undefined
  /** In characters, from 1. */
  readonly position: number | undefined

  constructor({ code, message, line, position }: Failure) {
    super(message)
    this.code = code
    this.line = line
    this.position = position
  }
}

export function toApiError(error: unknown): ApiError {
  return error instanceof ApiError ? error : new ApiError({ code: 'CONSOLE_FAILED', message: String(error) })
}

export interface Column {
  readonly name: string
  readonly type: string
}

export interface Rows {
  readonly columns: readonly Column[]
  readonly rows: readonly (readonly unknown[])[]
}

export interface StatementResult extends Rows {
  readonly command: string
  readonly truncated: boolean
  readonly version?: number
  readonly affectedRows?: number
  readonly metrics?: Readonly<Record<string, unknown>>
  readonly warnings: readonly { readonly message: string }[]
}

export interface Statement {
  readonly sql: string
  readonly params?: Readonly<Record<string, unknown>>
  readonly maxRows?: number
}

type Search = Readonly<Record<string, string | number | readonly string[] | undefined>>

export function get<Answer>(route: string, search: Search, signal: AbortSignal): Promise<Answer> {
  const pairs = Object.entries(search).flatMap(([key, value]) => [value ?? []].flat().map((each) => [key, `${each}`]))
  return send(`${route}?${new URLSearchParams(pairs).toString()}`, { signal })
}

export function post<Answer>(route: string, body: object, signal?: AbortSignal): Promise<Answer> {
  return send(route, { method: 'POST', body: JSON.stringify(body), signal })
}

/** Aborting the signal cancels the statement on the server. */
export function runStatement(statement: Statement, signal: AbortSignal): Promise<StatementResult> {
  return post('statements', statement, signal)
}

async function send<Answer>(route: string, init: RequestInit): Promise<Answer> {
  const current = login.value
  const headers = new Headers(init.body ? { 'content-type': 'application/json' } : {})
  if (typeof current === 'object') headers.set('authorization', `Bearer ${current.token}`)
  const response = await fetch(`api/v1/${route}`, { ...init, headers }).catch(unreachable)
  const answer = response.status === 204 ? {} : ((await response.json().catch(unreachable)) as { error?: Failure })
  if (response.status === 401 && typeof current === 'object' && current === login.value) endLogin('expired')
  // A statement that fails after its first rows has the status 200.
  if (answer.error) throw new ApiError(answer.error)
  if (!response.ok) unreachable()
  return answer as Answer
}

function unreachable(): never {
  throw new ApiError({ code: 'UNREACHABLE', message: 'The server did not answer. Is silt serve still running?' })
}
