// Keeps the places of files out of what anyone but an admin is told.
import { type Batch, DeltaError, type ErrorCode, optionsOf } from '@siltlake/core/internal'
import { displayPlace } from '@siltlake/storage/internal'
import type { Outcome } from '../run/outcome.ts'
import { type CatalogState, displayName, type ObjectEntry } from '../workspace/entries.ts'
import { tablesOf } from '../workspace/managed.ts'
import type { Workspace } from '../workspace/workspace.ts'

/** These name files by relative paths too, which hold partition values. */
const FILE_FAULTS: Partial<Record<ErrorCode, string>> = {
  FILE_NOT_FOUND: 'A file that the statement needs is missing, as after VACUUM',
  CORRUPT_FILE: 'A file that the statement needs is damaged',
  CORRUPT_LOG: "A table's log is damaged",
  STORAGE_FAILED: 'The storage failed',
}

const PLACE_PARAMETER = /^source$|path|location/i
const REST_OF_PATH = /^[^\s'",;:)]*/

export class Discretion {
  readonly #workspace: Workspace
  readonly #catalog: CatalogState
  readonly #shows: (entry: ObjectEntry) => boolean

  constructor(workspace: Workspace, catalog: CatalogState, shows: (entry: ObjectEntry) => boolean) {
    this.#workspace = workspace
    this.#catalog = catalog
    this.#shows = shows
  }

  /** With names in the place of locations. */
  text(text: string): string {
    const tables = tablesOf(this.#catalog)
      .map((entry) => ({ entry, place: displayPlace(this.#workspace.placeOf(entry)) }))
      .filter(({ place }) => text.includes(place))
      .map(({ entry, place }) => ({ place, name: this.#shows(entry) ? displayName(entry) : 'another table' }))
    return [...tables, { place: this.#workspace.location, name: 'the workspace' }]
      .sort((a, b) => b.place.length - a.place.length)
      .reduce((shown, { place, name }) => replacePlace(shown, place, name), text)
  }

  /** Those of a commit. A clone names the folder of its source, and COPY INTO that of its files. */
  parameters(all: Readonly<Record<string, string>>): Record<string, string> {
    const shown = Object.entries(all).map(([key, value]) => [key, this.text(value)])
    return Object.fromEntries(shown.filter(([key, value]) => !(PLACE_PARAMETER.test(key) && /[/\\]/.test(value))))
  }

  error(error: unknown): unknown {
    if (!(error instanceof DeltaError) || error.code === 'ABORTED') return error
    const { code } = error
    const { path: _, table, ...facts } = optionsOf(error)
    const fault = FILE_FAULTS[code]
    if (fault) return new DeltaError(code, `${fault}; an admin is told more`, { retryable: error.retryable })
    const message = code === 'TABLE_IN_USE' ? this.#withoutHiddenNames(error.message) : error.message
    return new DeltaError(code, this.text(message), { ...facts, ...(table && { table: this.text(table) }) })
  }

  outcome(outcome: Outcome): Outcome {
    const warnings = outcome.warnings?.map((warning) => ({ ...warning, message: this.text(warning.message) }))
    return { ...outcome, warnings, batches: outcome.close ? this.#stream(outcome) : outcome.batches }
  }

  async *#stream({ batches = [] }: Outcome): AsyncGenerator<Batch> {
    try {
      yield* batches
    } catch (error) {
      throw this.error(error)
    }
  }

  #withoutHiddenNames(message: string): string {
    const hidden = this.#catalog.objects.filter((entry) => !this.#shows(entry))
    return hidden.reduce((text, entry) => text.replace(`clone ${displayName(entry)} `, 'clone '), message)
  }
}

function replacePlace(text: string, place: string, name: string): string {
  const [first, ...rest] = text.split(place)
  return [first, ...rest.map((after) => after.replace(REST_OF_PATH, (path) => (path.endsWith('.') ? '.' : '')))].join(
    name,
  )
}
