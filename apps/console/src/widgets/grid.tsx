import type { ComponentChildren, RefObject, VNode } from 'preact'
import { useEffect, useId, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks'
import type { Column, Rows } from '../api/client.ts'
import { cellText, isNumericType } from '../format.ts'
import { CopyButton } from './controls.tsx'
import { columnEdges, columnsNear, type Cursor, HEADER_HEIGHT, moved, reveal, ROW_HEIGHT } from './grid-layout.ts'

const SPARE_ROWS = 8
const ROWS_AHEAD = 100
const MOST_CHARACTERS_IN_A_CELL = 200

export interface GridProps {
  readonly label: string
  readonly data: Rows
  readonly footer: ComponentChildren
  readonly sort?: { readonly column: string; readonly descending: boolean }
  readonly onSort?: (column: string) => void
  readonly onNearEnd?: () => void
  readonly rowClass?: (row: readonly unknown[]) => string
}

/** Only the cells in or near the view are in the page. It is one tab stop; keys move a cursor inside. */
export function Grid({ label, data, footer, sort, onSort, onNearEnd, rowClass }: GridProps): VNode {
  const { columns, rows } = data
  const id = useId()
  const view = useRef<HTMLDivElement>(null)
  const { first, count, left, right } = useView(view)
  const [cursor, setCursor] = useState<Cursor>()
  const edges = useMemo(() => columnEdges(data), [data])
  const { near, gridTemplateColumns } = columnsNear(edges, left, right)
  const start = Math.max(0, first - SPARE_ROWS)
  const shown = rows.slice(start, first + count + SPARE_ROWS)
  const isNearEnd = first + count + ROWS_AHEAD >= rows.length
  useEffect(() => (isNearEnd ? onNearEnd?.() : undefined), [isNearEnd, rows])
  // After the render, in which the inspector may have taken some of the room.
  useLayoutEffect(() => cursor && reveal(view.current as HTMLElement, edges, cursor), [cursor])

  function onKeyDown(event: KeyboardEvent): void {
    const last = { row: rows.length - 1, column: columns.length - 1 }
    const next = moved(event, cursor ?? { row: -1, column: 0 }, last, count - 1)
    if (next) setCursor(next)
    else if (event.key === 'Escape') setCursor(undefined)
    else if (cursor?.row === -1 && ['Enter', ' '].includes(event.key)) onSort?.(columns[cursor.column].name)
    else return
    event.preventDefault()
  }

  const cell = (row: number, column: number): object => ({
    id: `${id}-${row}-${column}`,
    class: isNumericType(columns[column].type) ? 'number' : undefined,
    'aria-selected': cursor?.row === row && cursor.column === column,
    'aria-colindex': column + 2,
    onClick() {
      setCursor({ row, column })
      if (row === -1) onSort?.(columns[column].name)
    },
  })
  const order = sort?.descending ? 'descending' : 'ascending'
  return (
    <div class="grid-frame">
      <div
        ref={view}
        class={onSort ? 'grid sortable' : 'grid'}
        role="grid"
        tabIndex={0}
        aria-label={label}
        aria-readonly="true"
        aria-colcount={columns.length + 1}
        aria-rowcount={rows.length + 1}
        aria-activedescendant={cursor && `${id}-${cursor.row}-${cursor.column}`}
        onKeyDown={onKeyDown}
      >
        <div
          role="row"
          aria-rowindex={1}
          class="grid-head"
          style={{ gridTemplateColumns, height: `${HEADER_HEIGHT}px` }}
        >
          <div role="columnheader" class="gutter" aria-label="Row" />
          {near.map((at) => (
            <div
              key={at}
              role="columnheader"
              title={`${columns[at].name} ${columns[at].type}`}
              aria-sort={sort?.column === columns[at].name ? order : undefined}
              {...cell(-1, at)}
            >
              <b>{columns[at].name}</b> <small>{columns[at].type}</small>
            </div>
          ))}
        </div>
        <div role="rowgroup" style={{ height: `${rows.length * ROW_HEIGHT}px`, paddingTop: `${start * ROW_HEIGHT}px` }}>
          {shown.map((row, offset) => (
            <div
              key={start + offset}
              role="row"
              aria-rowindex={start + offset + 2}
              class={rowClass?.(row)}
              style={{ gridTemplateColumns, height: `${ROW_HEIGHT}px` }}
            >
              <div role="rowheader" class="gutter">
                {start + offset + 1}
              </div>
              {near.map((at) => (
                <div key={at} role="gridcell" {...cell(start + offset, at)}>
                  <Value value={row[at]} />
                </div>
              ))}
            </div>
          ))}
        </div>
      </div>
      {cursor && rows[cursor.row] && (
        <Inspector column={columns[cursor.column]} value={rows[cursor.row][cursor.column]} />
      )}
      <div class="grid-foot" role="status">
        {footer}
      </div>
    </div>
  )
}

/** The rows in view, and how far across it reaches in pixels. */
function useView(view: RefObject<HTMLElement | null>): Record<'first' | 'count' | 'left' | 'right', number> {
  const [inView, setInView] = useState({ first: 0, count: 1, left: 0, right: 0 })
  useLayoutEffect(() => {
    const element = view.current as HTMLElement
    const measure = (): void =>
      setInView({
        first: Math.max(0, Math.floor(element.scrollTop / ROW_HEIGHT)),
        count: Math.max(2, Math.ceil((element.clientHeight - HEADER_HEIGHT) / ROW_HEIGHT)),
        left: element.scrollLeft,
        right: element.scrollLeft + element.clientWidth,
      })
    const observer = new ResizeObserver(measure)
    observer.observe(element)
    element.addEventListener('scroll', measure, { passive: true })
    measure()
    return () => observer.disconnect()
  }, [])
  return inView
}

function Value({ value }: { value: unknown }): VNode {
  if (value === null) return <i class="null">null</i>
  const text = cellText(value)
  return <>{text.slice(0, MOST_CHARACTERS_IN_A_CELL).replace(/\r\n?|\n/g, '↵')}</>
}

/** The whole of the value under the cursor. */
function Inspector({ column, value }: { column: Column; value: unknown }): VNode {
  const text = cellText(value, 2)
  return (
    <section class="inspector" aria-label="Selected value">
      <header>
        <b>{column.name}</b> <code class="muted">{column.type}</code>
        <CopyButton text={() => text} label="Copy value" />
      </header>
      <pre tabIndex={0}>{value === null ? <Value value={null} /> : text}</pre>
    </section>
  )
}
