// For sibling packages: a workspace's names and settings, without the parser or any table operation.
export { isBareWord, locateTable } from './bare-words.ts'
export { Catalog } from './catalog.ts'
export * from './entries.ts'
export { decodeScript, MOST_SCRIPT_BYTES } from './script-text.ts'
export { Workspace } from './workspace.ts'
