import type { VNode } from 'preact'

const STROKES = {
  table: 'M2.5 3.5h11v9h-11zM2.5 6.5h11M6.5 6.5v6',
  view: 'M1.5 8S4 3.5 8 3.5 14.5 8 14.5 8 12 12.5 8 12.5 1.5 8 1.5 8M8 6.5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3',
  home: 'M2.5 2.5h4.5v4.5h-4.5zM9 2.5h4.5v4.5H9zM2.5 9h4.5v4.5h-4.5zM9 9h4.5v4.5H9z',
  sql: 'm3 4.5 3.5 3.5L3 11.5M8.5 12H13',
  menu: 'M2.5 4h11M2.5 8h11M2.5 12h11',
  refresh: 'M13 8a5 5 0 1 1-1.6-3.7L13 6M13 2.5V6H9.5',
  clock: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 5v3l2 1.5',
  check: 'm3 8.5 3.2 3L13 4.5',
  alert: 'M8 2.2 14.3 13H1.7zM8 6.5v3M8 11.2v.1',
  copy: 'M5.5 5.5h8v8h-8zM3 10.5h-.5v-8h8V3',
  play: 'M4.5 3v10l8-5z',
  layers: 'm8 2.5 6 3-6 3-6-3zM2 8.2l6 3 6-3M2 10.8l6 3 6-3',
}

export type IconName = keyof typeof STROKES

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={STROKES[name]} />
    </svg>
  )
}
