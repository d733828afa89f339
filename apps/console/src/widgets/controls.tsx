import type { ComponentChildren, VNode } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import { Icon } from './icon.tsx'

export function CopyButton({ text, label = 'Copy' }: { text: () => string; label?: string }): VNode {
  const [outcome, setOutcome] = useState<string>()
  useEffect(() => {
    const timer = outcome && setTimeout(() => setOutcome(undefined), 2000)
    return () => clearTimeout(timer)
  }, [outcome])
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text())
      setOutcome('Copied')
    } catch {
      setOutcome('Not allowed to copy')
    }
  }
  return (
    <button type="button" class="quiet" aria-live="polite" onClick={() => void copy()}>
      <Icon name="copy" /> {outcome ?? label}
    </button>
  )
}

interface FormProps {
  readonly class?: string
  readonly label: string
  /** Gets the named fields. An empty one is undefined. */
  readonly onSubmit: (fields: Readonly<Record<string, string | undefined>>) => void
  readonly children: ComponentChildren
}

export function Form({ label, onSubmit, children, class: className = 'toolbar' }: FormProps): VNode {
  return (
    <form
      class={className}
      aria-label={label}
      onSubmit={(event) => {
        event.preventDefault()
        const fields = [...new FormData(event.currentTarget)]
        onSubmit(Object.fromEntries(fields.map(([name, value]) => [name, (value as string) || undefined])))
      }}
    >
      {children}
    </form>
  )
}

export function Facts({ facts }: { facts: Readonly<Record<string, ComponentChildren>> }): VNode {
  const known = Object.entries(facts).filter(([, value]) => value !== undefined)
  return (
    <dl class="facts">
      {known.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  )
}

/** A plain table, which scrolls sideways in a narrow window. */
export function Sheet(props: { label: string; headings: readonly string[]; children: ComponentChildren }): VNode {
  return (
    <div class="sheet" role="region" aria-label={props.label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {props.headings.map((heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{props.children}</tbody>
      </table>
    </div>
  )
}
