import type { VNode } from 'preact'
import { Sheet } from '../widgets/controls.tsx'
import type { TabProps } from './tab.ts'

export function SchemaTab({ facts }: TabProps): VNode {
  return (
    <>
      <Sheet label="Columns" headings={['Column', 'Type', 'Rules', 'Comment']}>
        {facts.columns.map(({ name, path, type, nullable, role, rule, comment }) => (
          <tr key={name}>
            <th scope="row">
              {path.length > 1 && <span class="muted">{path.slice(0, -1).join('.')}.</span>}
              {path.at(-1)} {role && <span class="badge accent">{role}</span>}
            </th>
            <td>
              <code>{type}</code>
            </td>
            <td>
              <code>{[!nullable && 'NOT NULL', rule].filter(Boolean).join(' ')}</code>
            </td>
            <td>{comment}</td>
          </tr>
        ))}
      </Sheet>
      {facts.kind === 'view' && (
        <section>
          <h2>Definition</h2>
          <pre class="card">{facts.text}</pre>
        </section>
      )}
    </>
  )
}
