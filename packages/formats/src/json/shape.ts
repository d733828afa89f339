import {
  arrayType,
  type DataType,
  field,
  findField,
  formatPath,
  JsonNumber,
  quote,
  structType,
} from '@siltlake/core/internal'
import { ALL_NULL, type Guess, numberGuess } from '../guess.ts'
import { fileError, type InputFile, MAX_COLUMNS } from '../input.ts'
import { NumberRange } from '../text/numbers.ts'
import { type Json, Members } from './parser.ts'

type Kind = 'a boolean' | 'a number' | 'a string' | 'an array' | 'an object'

/** What one field of a JSON file has held so far. */
export class Shape {
  readonly #file: InputFile
  readonly #path: readonly string[]
  readonly #declared: DataType | undefined
  /** Whether the declared type leaves nothing to find out. Structs may have more or fewer fields than declared. */
  readonly #fixed: boolean
  /** Whether fields that are not declared are left out. */
  readonly #closed: boolean
  readonly #range = new NumberRange()
  readonly #fields = new Map<string, Shape>()
  readonly #lastKeys: string[] = []
  readonly #lastFields: Shape[] = []
  #kind: Kind | undefined
  #firstLine = 0
  #element: Shape | undefined

  constructor(file: InputFile, path: readonly string[], declared: DataType | undefined, closed: boolean) {
    this.#closed = closed
    this.#file = file
    this.#path = path
    this.#declared = declared
    this.#fixed = declared !== undefined && declared.kind !== 'struct' && declared.kind !== 'array'
  }

  add(value: Json, line: number): void {
    if (value === null || this.#fixed) return
    if (typeof value === 'string') this.#see('a string', line)
    else if (typeof value === 'boolean') this.#see('a boolean', line)
    else if (value instanceof JsonNumber) {
      if (this.#see('a number', line)) this.#range.add(value.text)
    } else if (value instanceof Members) {
      if (this.#see('an object', line))
        value.keys.forEach((key, at) => this.#field(key, at, line)?.add(value.values[at], line))
    } else if (this.#see('an array', line)) {
      const declared = this.#declared?.kind === 'array' ? this.#declared.elementType : undefined
      this.#element ??= new Shape(this.#file, [...this.#path, 'element'], declared, this.#closed)
      for (const item of value) this.#element.add(item, line)
    }
  }

  type(): Guess {
    switch (this.#kind) {
      case undefined:
        return this.#declared ?? ALL_NULL
      case 'a boolean':
        return { kind: 'boolean' }
      case 'a string':
        return { kind: 'string' }
      case 'an array':
        return arrayType((this.#element as Shape).type())
      case 'an object':
        if (this.#fields.size === 0 && this.#declared && this.#path.length > 0) return this.#declared
        return structType(
          [...this.#fields.values()].map((shape) => field(shape.#path[this.#path.length], shape.type())),
        )
      case 'a number':
        return (
          numberGuess(this.#range) ??
          this.#refuse('has numbers that no one type holds to the last digit; declare it string', this.#firstLine)
        )
    }
  }

  /** False for a value of another kind than declared, which is reported when it is converted. */
  #see(kind: Kind, line: number): boolean {
    if (kind === this.#kind) return true
    if (this.#declared && kind !== (this.#declared.kind === 'array' ? 'an array' : 'an object')) return false
    if (this.#kind) {
      this.#refuse(
        `is ${kind} here and ${this.#kind} on line ${this.#firstLine}; give it one kind, or declare it VARIANT or string`,
        line,
      )
    }
    this.#kind = kind
    this.#firstLine = line
    return true
  }

  #field(key: string, position: number, line: number): Shape | undefined {
    if (this.#lastKeys[position] === key) return this.#lastFields[position]
    let shape = this.#fields.get(key.toLowerCase())
    if (!shape) {
      if (this.#fields.size === MAX_COLUMNS) {
        const owner = this.#path.length > 0 ? `the field ${formatPath(this.#path)} has` : 'the records have'
        throw fileError(
          this.#file,
          `${owner} over ${MAX_COLUMNS} different keys; use a map column`,
          { line },
          'LIMIT_EXCEEDED',
        )
      }
      const declared = this.#declared?.kind === 'struct' ? findField(this.#declared, key) : undefined
      if (this.#closed && !declared) return undefined
      shape = new Shape(this.#file, [...this.#path, declared?.name ?? key], declared?.type, this.#closed)
      this.#fields.set(key.toLowerCase(), shape)
    }
    this.#lastKeys[position] = key
    return (this.#lastFields[position] = shape)
  }

  #refuse(problem: string, line: number): never {
    const column = this.#path.join('.')
    throw fileError(this.#file, `the field ${quote(column)} ${problem}`, { line, column })
  }
}
