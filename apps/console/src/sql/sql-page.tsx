import type { EditorView } from '@codemirror/view'
import type { VNode } from 'preact'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import { sqlHref } from '../address.ts'
import { runStatement, toApiError } from '../api/client.ts'
import { refreshAll } from '../api/use-load.ts'
import { CopyButton } from '../widgets/controls.tsx'
import { Icon } from '../widgets/icon.tsx'
import { clearFault, createEditor, markFault, textToRun } from './editor.ts'
import { Outcome, type Run } from './outcome.tsx'

const MOST_ROWS = 10_000

/** `linked` is the text that the address brought. Without it, the user's last text in this browser tab comes back. */
export function SqlPage({ user, linked }: { user: string; linked: string | undefined }): VNode {
  const host = useRef<HTMLDivElement>(null)
  const editor = useRef<EditorView>(null)
  const running = useRef<AbortController>(null)
  const [run, setRun] = useState<Run>({ state: 'idle' })

  async function start(): Promise<void> {
    const view = editor.current as EditorView
    const { doc } = view.state
    const sql = textToRun(view)
    if (running.current || sql.trim() === '') return
    const { signal } = (running.current = new AbortController())
    const began = performance.now()
    clearFault(view)
    setRun({ state: 'running' })
    try {
      const result = await runStatement({ sql, maxRows: MOST_ROWS }, signal)
      setRun({ state: 'done', result, seconds: (performance.now() - began) / 1000 })
    } catch (thrown) {
      const error = toApiError(thrown)
      const at =
        error.line !== undefined && view.state.doc === doc ? markFault(view, error.line, error.position) : undefined
      setRun(signal.aborted ? { state: 'cancelled' } : { state: 'failed', error, at })
    }
    running.current = null
    // Even a script that failed may have made or dropped tables.
    refreshAll()
  }

  function goTo(at: number): void {
    const view = editor.current as EditorView
    view.dispatch({ selection: { anchor: Math.min(at, view.state.doc.length) }, scrollIntoView: true })
    view.focus()
  }

  useLayoutEffect(() => {
    const draft = `siltlake.draft.${user}`
    const view = (editor.current = createEditor(host.current as HTMLElement, {
      text: linked ?? sessionStorage.getItem(draft) ?? '',
      onChange: (text) => sessionStorage.setItem(draft, text),
      onRun: () => void start(),
    }))
    view.focus()
    return () => {
      running.current?.abort()
      view.destroy()
    }
  }, [])

  const isRunning = run.state === 'running'
  return (
    <>
      <header class="page-head">
        <h1>SQL editor</h1>
        <CopyButton
          label="Copy link"
          text={() => new URL(sqlHref(editor.current?.state.sliceDoc() ?? ''), location.href).href}
        />
        <button disabled={!isRunning} onClick={() => running.current?.abort()}>
          Cancel
        </button>
        <button
          class="primary"
          aria-disabled={isRunning}
          aria-keyshortcuts="Control+Enter Meta+Enter"
          onClick={() => void start()}
        >
          <Icon name="play" /> Run
        </button>
      </header>
      <div class="page-body">
        <div class="editor" ref={host} />
        <Outcome run={run} onGoTo={goTo} />
      </div>
    </>
  )
}
