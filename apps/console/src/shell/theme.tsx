import type { VNode } from 'preact'

const KEY = 'siltlake.theme'

document.documentElement.dataset.theme = localStorage.getItem(KEY) ?? 'system'

function choose(theme: string): void {
  document.documentElement.dataset.theme = theme
  localStorage.setItem(KEY, theme)
}

export function ThemePicker(): VNode {
  return (
    <select
      aria-label="Theme"
      value={document.documentElement.dataset.theme}
      onChange={(event) => choose(event.currentTarget.value)}
    >
      <option value="system">System theme</option>
      <option value="light">Light</option>
      <option value="dark">Dark</option>
    </select>
  )
}
