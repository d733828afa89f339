export type ArrowBridge = typeof import('./to-arrow.ts')

/** Loads apache-arrow, which is slow to import, only when Arrow objects have to be made. */
export function loadArrow(): Promise<ArrowBridge> {
  return import('./to-arrow.ts')
}
