import type { Name } from '../../syntax/statements.ts'
import type { PrincipalKind, Privilege } from '../principals.ts'

/** The text itself, or the name of the marker that gives it. */
export type Password = { readonly text: string } | { readonly marker: string }

export interface Member {
  readonly kind: PrincipalKind
  readonly name: string
}

/** As in Databricks, `table` also takes a view. */
export type SecurableName =
  { readonly what: 'catalog' } | { readonly what: 'schema' | 'table' | 'view'; readonly name: Name }

export type SecretChange =
  /** With `graceMillis` it is a rotation. */
  | { readonly kind: 'add'; readonly lifetimeMillis: number; readonly graceMillis?: number }
  /** Without an id, all of them. */
  | { readonly kind: 'drop'; readonly id?: string }

type About<Kind extends string, Members = object> = Readonly<{ kind: Kind; principal: string } & Members>

export type AccessStatement =
  | About<
      'CREATE USER' | 'CREATE GROUP' | 'CREATE SERVICE PRINCIPAL',
      { what: PrincipalKind; ifNotExists: boolean; password?: Password; members?: readonly Member[] }
    >
  | About<'DROP USER' | 'DROP GROUP' | 'DROP SERVICE PRINCIPAL', { what: PrincipalKind; ifExists: boolean }>
  | About<'ALTER USER', { password: Password | null }>
  | About<'ALTER GROUP', { adds: boolean; members: readonly Member[] }>
  | About<'ALTER SERVICE PRINCIPAL', { change: SecretChange }>
  | About<'ALTER OWNER', { on: SecurableName }>
  | About<'SHOW SECRETS'>
  | Readonly<{
      kind: 'GRANT' | 'DENY' | 'REVOKE'
      privileges: readonly Privilege[] | 'all'
      on: SecurableName
      principals: readonly string[]
    }>
  | Readonly<{ kind: 'SHOW GRANTS'; principal?: string; on?: SecurableName }>
  | Readonly<{
      kind: 'SHOW USERS' | 'SHOW GROUPS' | 'SHOW SERVICE PRINCIPALS'
      what: PrincipalKind
      /** Only the groups that it is in. */
      member?: Member
      pattern?: string
    }>
  | Readonly<{ kind: 'SHOW AUDIT LOG'; limit?: number }>
