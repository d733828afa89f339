import { type Field, FIELD_KEYS, formatPath, isNested, type StructType } from '@siltlake/core/internal'
import { sqlTypeName } from '@siltlake/expr/internal'
import { clusteringPaths, hasBounds, identityOf, type TableSnapshot } from '@siltlake/log/internal'
import { noteOf } from '../catalog/listing.ts'
import type { ColumnFacts } from './shapes.ts'

export interface Column {
  readonly path: readonly string[]
  readonly name: string
  readonly field: Field
}

/** Every column, each followed by its fields if it is a struct. */
export function flatColumns({ fields }: StructType, parents: readonly string[] = []): Column[] {
  return fields.flatMap((field) => {
    const path = [...parents, field.name]
    return [
      { path, name: formatPath(path), field },
      ...(field.type.kind === 'struct' ? flatColumns(field.type, path) : []),
    ]
  })
}

/** A view has no snapshot. */
export function columnFacts(schema: StructType, snapshot?: TableSnapshot): ColumnFacts[] {
  const roles = new Map<string, ColumnFacts['role']>()
  for (const name of snapshot?.partitionColumns ?? []) roles.set(formatPath([name]), 'partition')
  for (const path of snapshot ? clusteringPaths(snapshot) : []) roles.set(formatPath(path), 'clustering')
  return flatColumns(schema).map(({ path, name, field }) => {
    const { type, nullable } = field
    const role = roles.get(name)
    return {
      path,
      name,
      type: noteOf(field, 'charType') ?? sqlTypeName(type),
      nullable,
      comment: noteOf(field, 'comment'),
      role,
      rule: ruleOf(field),
      hasBounds: role === 'partition' ? !isNested(type) && type.kind !== 'binary' : hasBounds(type),
    }
  })
}

function ruleOf(field: Field): string | undefined {
  if (FIELD_KEYS.identityStart in field.metadata)
    return `GENERATED ${identityOf(field)?.allowExplicitInsert ? 'BY DEFAULT' : 'ALWAYS'} AS IDENTITY`
  const [generation, fallback] = [noteOf(field, 'generatedAs'), noteOf(field, 'default')]
  return generation ? `GENERATED ALWAYS AS (${generation})` : fallback && `DEFAULT ${fallback}`
}
