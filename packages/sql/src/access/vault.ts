// The verifiers of passwords and secrets. They are apart from the catalog, which anyone who uses the tables must read.
import { randomBytes } from 'node:crypto'
import { DeltaError, getOwn, isRecord } from '@siltlake/core/internal'
import { joinPath } from '@siltlake/storage/internal'
import { Versions } from '../workspace/versions.ts'
import type { Workspace } from '../workspace/workspace.ts'
import { privatePlace } from './private-store.ts'
import { checkPassword, type Keys, keysOf, newSalting, type Salting } from './scram.ts'

/** A password or a secret. Times are in milliseconds since 1970. */
export interface Credential extends Keys {
  readonly id: string
  readonly createdAt: number
  readonly expiresAt?: number
}

/** One principal's. They share a salt, since SCRAM names it before the client shows which one it holds. */
export interface Credentials extends Salting {
  readonly all: readonly Credential[]
}

export interface VaultState {
  /** What the salts of unknown names are made from. */
  readonly decoyKey?: string
  /** By the principal's id. */
  readonly principals: Readonly<Record<string, Credentials>>
}

export interface NewSecret {
  readonly id: string
  readonly secret: string
  readonly expiresAt: number
}

const MOST_SECRETS = 5

export class Vault {
  readonly #versions: Versions<VaultState>

  constructor(workspace: Workspace) {
    const { store, path } = privatePlace(workspace)
    this.#versions = new Versions<VaultState>(
      { store, path: joinPath(path, 'credentials') },
      { name: 'vault', empty: { principals: {} }, kept: 5, isValid: isVaultState },
    )
  }

  read(signal?: AbortSignal): Promise<VaultState> {
    return this.#versions.read(signal)
  }

  async setPassword(principal: string, password: string): Promise<void> {
    checkPassword(password)
    const salting = newSalting()
    const credential = { id: crypto.randomUUID(), createdAt: Date.now(), ...(await keysOf(password, salting)) }
    await this.#change(principal, () => ({ ...salting, all: [credential] }))
  }

  /** With `graceMillis`, the other secrets end after that long at the latest. */
  async addSecret(principal: string, lifetimeMillis: number, graceMillis?: number): Promise<NewSecret> {
    const [id, secret] = [crypto.randomUUID(), `silt_secret_${randomBytes(32).toString('hex')}`]
    const createdAt = Date.now()
    const expiresAt = createdAt + lifetimeMillis
    const shortened = (old: Credential): Credential =>
      graceMillis === undefined
        ? old
        : { ...old, expiresAt: Math.min(old.expiresAt ?? Infinity, createdAt + graceMillis) }
    await this.#change(principal, async (own = { ...newSalting(), all: [] }) => {
      const kept = own.all.map(shortened).filter(isLive)
      if (kept.length >= MOST_SECRETS)
        throw new DeltaError('LIMIT_EXCEEDED', `A service principal has at most ${MOST_SECRETS} secrets; drop one`)
      return { ...own, all: [...kept, { id, createdAt, expiresAt, ...(await keysOf(secret, own)) }] }
    })
    return { id, secret, expiresAt }
  }

  dropSecret(principal: string, id: string): Promise<void> {
    return this.#change(principal, (own) => {
      if (own?.all.some((each) => each.id === id)) return { ...own, all: own.all.filter((each) => each.id !== id) }
      // What was given could be the secret itself, so it is not repeated.
      throw new DeltaError('INVALID_ARGUMENT', 'The service principal has no secret with that id; see SHOW SECRETS')
    })
  }

  forget(principal: string): Promise<void> {
    return this.#change(principal, () => undefined)
  }

  async #change(
    principal: string,
    change: (own: Credentials | undefined) => Credentials | undefined | Promise<Credentials>,
  ): Promise<void> {
    await this.#versions.update(async (state) => {
      const { [principal]: own, ...others } = state.principals
      const next = await change(own)
      if (next === own) return undefined
      const decoyKey = state.decoyKey ?? randomBytes(32).toString('base64')
      return { ...state, decoyKey, principals: next ? { ...others, [principal]: next } : others }
    })
  }
}

export function credentialsOf({ principals }: VaultState, principal: string): readonly Credential[] {
  return getOwn(principals, principal)?.all ?? []
}

export function isLive({ expiresAt = Infinity }: { readonly expiresAt?: number }): boolean {
  return Date.now() < expiresAt
}

function isVaultState(value: unknown): value is VaultState {
  if (!isRecord(value) || !isRecord(value.principals)) return false
  return Object.values(value.principals).every((own) => isRecord(own) && Array.isArray(own.all))
}
