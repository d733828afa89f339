import type { TableFacts, ViewFacts } from '@siltlake/endpoint/internal'
import type { Query, TableName } from '../address.ts'

export type ObjectFacts = TableFacts | ViewFacts

export interface TabProps<Facts = ObjectFacts> {
  readonly table: TableName
  /** Of the version that the address asks for. */
  readonly facts: Facts
  readonly query: Query
}
