import { arrayType, type DataType, DeltaError, optionsOf, type StructType } from '@siltlake/core/internal'
import { TypedValue } from '@siltlake/expr/internal'
import { guarded, type OpenSession, StatementContext } from '@siltlake/sql/internal'
import type { Request, Translated } from './dialect/translate.ts'
import { markerTypes } from './marker-types.ts'
import { decodeParameter, isText, needsContext, type Parameter, parameterOf } from './values/decode.ts'
import { violation } from './wire/fields.ts'
import { isBinary } from './wire/messages.ts'

const BYTEA: Parameter = parameterOf(0, { kind: 'binary' })

/** A statement that has been parsed, and may run many times. */
export class Prepared {
  readonly request: Request
  /** The length of its text. */
  readonly size: number
  /** What the client has been told of its columns, if it has asked. */
  described: { readonly schema: StructType | undefined } | undefined
  readonly #hints: Translated['hints']
  readonly #oids: readonly number[]
  #parameters: readonly Parameter[] | undefined

  constructor({ request, hints, markers }: Translated, oids: readonly number[] = [], size = 0) {
    this.request = request
    this.size = size
    this.#hints = hints
    this.#oids = Array.from({ length: Math.max(markers, oids.length) }, (_, at) => oids[at] ?? 0)
  }

  async parameters(session: OpenSession, signal: AbortSignal): Promise<readonly Parameter[]> {
    if (this.#parameters) return this.#parameters
    const found = this.#oids.some((oid, at) => this.#isOpen(oid, at))
      ? await this.#typesInContext(session, signal)
      : new Map<number, DataType>()
    const { types, lists } = this.#hints
    const parameters = this.#oids.map((oid, at) => {
      const [hinted, placed] = [types.get(at + 1), found?.get(at + 1)]
      // `$1::json` into a struct is read as the struct.
      const wanted = hinted?.kind === 'variant' && placed && placed.kind !== 'string' ? placed : hinted
      if (wanted && isText(oid)) return { ...parameterOf(oid, undefined), type: wanted }
      return parameterOf(oid, wanted ?? (lists.has(at + 1) ? arrayType(placed ?? { kind: 'string' }) : placed))
    })
    return found ? (this.#parameters = parameters) : parameters
  }

  /** Nulls of the parameters' types, with which the statement gives the columns that it will with values. */
  placeholders(parameters: readonly Parameter[]): unknown[] {
    return parameters.map(
      ({ type }, at) =>
        new TypedValue(type.kind === 'array' && this.#hints.lists.has(at + 1) ? type.elementType : type, null),
    )
  }

  decode(parameters: readonly Parameter[], values: readonly (Buffer | null)[], formats: readonly number[]): unknown[] {
    if (values.length !== parameters.length)
      throw violation(`it gave ${values.length} values for ${parameters.length} parameters`)
    const nulls = this.placeholders(parameters)
    return parameters.map((parameter, at) => {
      const binary = isBinary(formats, at)
      // A client that was not told a type sends only bytes in binary.
      const isGuess = parameter.isOpen && !this.described
      if (values[at] === null) return parameter.isOpen || parameter.type.kind === 'string' ? null : nulls[at]
      try {
        return decodeParameter(isGuess && binary ? BYTEA : parameter, values[at], binary, this.#hints.lists.has(at + 1))
      } catch (error) {
        if (!(error instanceof DeltaError)) throw error
        throw new DeltaError('INVALID_VALUE', `Parameter $${at + 1}: ${error.message}`, optionsOf(error))
      }
    })
  }

  /** Whether its type depends on where its marker stands. */
  #isOpen(oid: number, at: number): boolean {
    return needsContext(oid) || this.#hints.types.get(at + 1)?.kind === 'variant'
  }

  /** Undefined if the statement has a fault, which running it will report. */
  async #typesInContext({ state }: OpenSession, signal: AbortSignal): Promise<Map<number, DataType> | undefined> {
    const request = this.request.kind === 'declare' ? this.request.query : this.request
    if (request.kind !== 'sql') return new Map()
    const params = this.#oids.map((oid, at) =>
      this.#isOpen(oid, at) ? undefined : new TypedValue(parameterOf(oid, undefined).type, null),
    )
    try {
      const context = new StatementContext(state, request.parsed, { params, signal })
      return await guarded(context, () => markerTypes(context))
    } catch (error) {
      if (error instanceof DeltaError && error.code !== 'ABORTED' && !error.retryable) return undefined
      throw error
    }
  }
}
