// Everything that a page shows is in its address: #/tables/SCHEMA/NAME/TAB?version=3, or #/sql?q=TEXT.
import { Store } from './store.ts'

export type Query = Readonly<Record<string, string | undefined>>

export interface Address {
  readonly path: readonly string[]
  readonly query: Query
}

export interface TableName {
  readonly schema: string
  readonly name: string
}

export const address = new Store(readAddress())
addEventListener('hashchange', () => address.set(readAddress()))

function readAddress(): Address {
  const [, path, search] = /^#?([^?]*)\??(.*)$/s.exec(location.hash) as RegExpExecArray
  return { path: path.split('/').filter(Boolean).map(decode), query: Object.fromEntries(new URLSearchParams(search)) }
}

function decode(part: string): string {
  try {
    return decodeURIComponent(part)
  } catch {
    return part
  }
}

export function hrefOf(path: readonly string[], query: Query = {}): string {
  const search = new URLSearchParams(Object.entries(query).filter((pair): pair is [string, string] => pair[1] != null))
  return `#/${path.map(encodeURIComponent).join('/')}${search.size > 0 ? `?${search.toString()}` : ''}`
}

export function tableHref({ schema, name }: TableName, tab = 'data', query: Query = {}): string {
  return hrefOf(['tables', schema, name, tab], query)
}

/** Opens the editor with this text. A link never runs it. */
export function sqlHref(text: string): string {
  return hrefOf(['sql'], { q: text })
}

/** This page with some of its query changed; undefined removes a key. */
export function hrefWith(changes: Query): string {
  return hrefOf(address.value.path, { ...address.value.query, ...changes })
}

export function changeQuery(changes: Query): void {
  location.hash = hrefWith(changes)
  address.set(readAddress())
}
