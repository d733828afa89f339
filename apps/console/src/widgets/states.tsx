// What a part of the page shows in place of its content.
import type { ComponentChildren, VNode } from 'preact'
import type { ApiError } from '../api/client.ts'
import type { Load } from '../api/use-load.ts'
import { Icon, type IconName } from './icon.tsx'

export function Loading({ what }: { what: string }): VNode {
  return (
    <div class="state loading" role="status">
      <span class="spinner" />
      <p>{what}…</p>
    </div>
  )
}

export function Empty(props: { title: string; icon?: IconName; children?: ComponentChildren }): VNode {
  return (
    <div class="state">
      <span class="state-icon">
        <Icon name={props.icon ?? 'layers'} />
      </span>
      <h2>{props.title}</h2>
      {props.children}
    </div>
  )
}

export function Failure({ error, children }: { error: ApiError; children?: ComponentChildren }): VNode {
  return (
    <div class="failure" role="alert">
      <Icon name="alert" />
      <div>
        <p class="message">{error.message}</p>
        <code class="muted">{error.code}</code>
      </div>
      {children}
    </div>
  )
}

interface LoadedProps<Value> {
  readonly load: Load<Value>
  readonly what: string
  readonly children: (value: Value) => ComponentChildren
}

export function Loaded<Value>({ load, what, children }: LoadedProps<Value>): VNode {
  if (load.error) {
    return (
      <Failure error={load.error}>
        <button onClick={load.retry}>Try again</button>
      </Failure>
    )
  }
  return load.value === undefined ? <Loading what={`Loading ${what}`} /> : <>{children(load.value)}</>
}
