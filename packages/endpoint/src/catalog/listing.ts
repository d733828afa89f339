import { crc32, DeltaError, encodeUtf8, type Field, FIELD_KEYS } from '@siltlake/core/internal'
import { columnsOf, type ObjectEntry, type StatementContext } from '@siltlake/sql/internal'

export interface Numbered {
  readonly oid: number
  readonly name: string
}

export interface ListedSchema extends Numbered {
  readonly owner: Numbered
  readonly comment: string | undefined
}

export interface ListedObject extends Numbered {
  readonly schema: Numbered
  readonly owner: Numbered
  readonly entry: ObjectEntry
}

export interface ListedColumn {
  readonly object: ListedObject
  /** From 1. */
  readonly number: number
  readonly field: Field
}

interface Names {
  readonly schemas: readonly ListedSchema[]
  readonly objects: readonly ListedObject[]
  readonly roles: readonly Numbered[]
}

interface Definitions {
  readonly columns: readonly ListedColumn[]
  readonly comments: readonly (readonly [ListedObject, string])[]
}

export const SYSTEM_SCHEMAS: readonly Numbered[] = [
  { oid: 11, name: 'pg_catalog' },
  { oid: 12, name: 'information_schema' },
]

/** PostgreSQL keeps the identifiers below this for itself. */
const FIRST_OID = 16_384
const AT_ONCE = 8

/** What one statement's principal may see of the workspace. Each part is read when it is first asked for. */
export class Listing {
  readonly context: StatementContext
  readonly database: string
  readonly #numbered = new Map<string, Numbered>()
  readonly #oids = new Set<number>()
  #names: Promise<Names> | undefined
  #definitions: Promise<Definitions> | undefined

  constructor(context: StatementContext, database: string) {
    this.context = context
    this.database = database
  }

  names(): Promise<Names> {
    return (this.#names ??= this.#readNames())
  }

  /** Opens every table. */
  definitions(): Promise<Definitions> {
    return (this.#definitions ??= this.#readDefinitions())
  }

  async #readNames(): Promise<Names> {
    const { gate, state } = this.context
    const role = (name = 'admin'): Numbered => this.#number(`role ${name}`, name)
    const schema = (name: string): Numbered => this.#number(`schema ${name}`, name)
    const isOwn = (name: string): boolean => !SYSTEM_SCHEMAS.some((system) => system.name === name)
    const schemas = (await gate.visibleSchemas())
      .filter(({ name }) => isOwn(name))
      .map(({ name, owner, comment }) => ({ ...schema(name), owner: role(owner), comment }))
    const objects = (await gate.visibleObjects())
      .filter((entry) => isOwn(entry.schema))
      .map((entry) => ({
        ...this.#number(entry.id, entry.name),
        schema: schema(entry.schema),
        owner: role(entry.owner),
        entry,
      }))
    const system = SYSTEM_SCHEMAS.map((each) => ({ ...each, owner: role(), comment: undefined }))
    const owners = [...system, ...schemas, ...objects].map(({ owner }) => owner)
    return { schemas: [...system, ...schemas], objects, roles: [...new Set([role(state.guard.user), ...owners])] }
  }

  /** A hash, so that it is the same in the next statement, which a client often sends it back in. */
  #number(key: string, name: string): Numbered {
    const known = this.#numbered.get(key)
    if (known) return known
    let oid = FIRST_OID + ((crc32(encodeUtf8(key)) >>> 0) % 2 ** 30)
    while (this.#oids.has(oid)) oid++
    this.#oids.add(oid)
    this.#numbered.set(key, { oid, name })
    return this.#numbered.get(key) as Numbered
  }

  async #readDefinitions(): Promise<Definitions> {
    const { objects } = await this.names()
    const parts: Definitions[] = []
    for (let at = 0; at < objects.length; at += AT_ONCE)
      parts.push(...(await Promise.all(objects.slice(at, at + AT_ONCE).map((object) => this.#define(object)))))
    return { columns: parts.flatMap(({ columns }) => columns), comments: parts.flatMap(({ comments }) => comments) }
  }

  async #define(object: ListedObject): Promise<Definitions> {
    const { context } = this
    const name = [object.schema.name, object.name]
    try {
      const found = await context.gate.find(name, 'describe')
      const { fields } = await columnsOf(name, found, context)
      const comment =
        found.kind === 'view' ? found.entry.comment : (await context.gate.pin(found.table)).metadata.description
      return {
        columns: fields.map((field, at) => ({ object, number: at + 1, field })),
        comments: comment ? [[object, comment]] : [],
      }
    } catch (error) {
      // One broken view, or one table whose files have gone, must not hide the others.
      if (error instanceof DeltaError && error.code !== 'ABORTED' && !error.retryable)
        return { columns: [], comments: [] }
      throw error
    }
  }
}

export function noteOf({ metadata }: Field, key: keyof typeof FIELD_KEYS): string | undefined {
  const note = metadata[FIELD_KEYS[key]]
  return typeof note === 'string' ? note : undefined
}

export function isIdentity({ metadata }: Field): boolean {
  return FIELD_KEYS.identityStart in metadata
}
