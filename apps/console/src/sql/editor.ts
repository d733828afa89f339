// CodeMirror, set up for Siltlake's SQL.
import { autocompletion, type CompletionContext, type CompletionResult } from '@codemirror/autocomplete'
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands'
import { SQLDialect, SQLite } from '@codemirror/lang-sql'
import { bracketMatching, HighlightStyle, syntaxHighlighting } from '@codemirror/language'
import { StateEffect, StateField } from '@codemirror/state'
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers, placeholder } from '@codemirror/view'
import { tags } from '@lezer/highlight'
import type { Completions } from '@siltlake/endpoint/internal'
import { post } from '../api/client.ts'

const DELTA_WORDS = `clone cluster comment copy deny detail dry history location matched merge optimize overwrite
  partition partitioned purge reorg restore retain revoke run show tables tblproperties truncate unset use version zorder`

const DIALECT = SQLDialect.define({
  // Of the dialects that come with their words, this one has the fewest that Spark lacks.
  keywords: `${SQLite.spec.keywords} ${DELTA_WORDS.replace(/\s+/g, ' ')}`,
  types: `${SQLite.spec.types} map string struct timestamp_ntz variant`,
  identifierQuotes: '`',
  doubleQuotedStrings: true,
  backslashEscapes: true,
})

const COLOURS = HighlightStyle.define([
  { tag: [tags.keyword, tags.standard(tags.name), tags.typeName], color: 'var(--upkeep)' },
  { tag: tags.string, color: 'var(--good)' },
  { tag: [tags.number, tags.bool, tags.null], color: 'var(--caution)' },
  { tag: tags.comment, color: 'var(--muted)', fontStyle: 'italic' },
])

const THEME = EditorView.theme({
  '&': { height: '100%' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { font: '13px/1.65 var(--mono)' },
  '.cm-content': { padding: '10px 0', caretColor: 'var(--text)' },
  '.cm-gutters': { background: 'var(--surface)', color: 'var(--muted)', border: 'none', padding: '0 6px' },
  '.cm-placeholder': { color: 'var(--muted)' },
  '.cm-tooltip': { background: 'var(--surface)', border: '1px solid var(--edge)' },
  '.cm-tooltip-autocomplete ul li[aria-selected]': { background: 'var(--accent)', color: 'var(--on-accent)' },
  '.fault': { textDecoration: 'underline wavy var(--bad)', background: 'var(--bad-wash)', textUnderlineOffset: '3px' },
})

const setFault = StateEffect.define<DecorationSet>()
const fault = StateField.define({
  create: () => Decoration.none,
  update: (marks, { effects, docChanged }) =>
    effects.find((effect) => effect.is(setFault))?.value ?? (docChanged ? Decoration.none : marks),
  provide: (field) => EditorView.decorations.from(field),
})

/** When Chromium itself types over coloured text, it sets a style attribute, which the CSP forbids. */
const typeOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== 'insertText' || !data || view.state.selection.main.empty) return false
    view.dispatch(view.state.replaceSelection(data), { userEvent: 'input.type', scrollIntoView: true })
    return true
  },
})

export interface EditorOptions {
  readonly text: string
  readonly onChange: (text: string) => void
  readonly onRun: () => void
}

export function createEditor(host: HTMLElement, { text, onChange, onRun }: EditorOptions): EditorView {
  const run = (): boolean => {
    onRun()
    return true
  }
  return new EditorView({
    // In a shadow root CodeMirror adopts its styles. In the page it would add a <style>, which the CSP forbids.
    parent: host.attachShadow({ mode: 'open' }),
    doc: text,
    extensions: [
      keymap.of([{ key: 'Mod-Enter', run }, ...defaultKeymap, ...historyKeymap]),
      history(),
      lineNumbers(),
      bracketMatching(),
      placeholder('SELECT * FROM …'),
      autocompletion({ override: [complete], activateOnTyping: false, icons: false }),
      DIALECT.language,
      syntaxHighlighting(COLOURS),
      THEME,
      fault,
      typeOverSelection,
      EditorView.contentAttributes.of({ 'aria-label': 'SQL' }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && onChange(state.doc.toString())),
    ],
  })
}

async function complete(context: CompletionContext): Promise<CompletionResult> {
  const { state, pos } = context
  const around = { before: state.sliceDoc(0, pos), after: state.sliceDoc(pos) }
  const { word, candidates } = await post<Completions>('console/completions', around).catch(() => ({
    word: '',
    candidates: [],
  }))
  return { from: pos - word.length, options: candidates.map((label) => ({ label })), validFor: /^\w*$/ }
}

/** The selection, or else everything. Blanks stand for what comes before, so that errors count from the top. */
export function textToRun({ state }: EditorView): string {
  const { from, to, empty } = state.selection.main
  return empty ? state.doc.toString() : state.sliceDoc(0, from).replace(/[^\n]/gu, ' ') + state.sliceDoc(from, to)
}

/** Underlines the word at a place, or the whole line if there is no column. Gives where the mark starts. */
export function markFault(view: EditorView, lineNumber: number, column: number | undefined): number {
  const { doc } = view.state
  const line = doc.line(Math.max(1, Math.min(lineNumber, doc.lines)))
  const start = Array.from(line.text)
    .slice(0, (column ?? 1) - 1)
    .join('').length
  const word = column === undefined ? line.text : (/^(?:[\p{L}\p{N}_]+|.)/u.exec(line.text.slice(start))?.[0] ?? '')
  // At the end of a line there is no word, so the last character takes the mark.
  const [from, to] =
    word === '' ? [Math.max(line.from, line.to - 1), line.to] : [line.from + start, line.from + start + word.length]
  const marks = Decoration.set(from < to ? [Decoration.mark({ class: 'fault' }).range(from, to)] : [])
  view.dispatch({ effects: [setFault.of(marks), EditorView.scrollIntoView(from)] })
  return line.from + start
}

export function clearFault(view: EditorView): void {
  view.dispatch({ effects: setFault.of(Decoration.none) })
}
