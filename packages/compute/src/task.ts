import { platform } from '#platform'

/** A step that can run on any thread. Its input and output are plain data, and its output's buffers are its own. */
export interface Task<Input, Output> {
  readonly run: (input: Input) => Output | Promise<Output>
  /** The URL of the module that exports `run`, if a thread can load it. */
  readonly module: () => string | undefined
}

/**
 * Declares a task: `defineTask(run, import.meta.url, './decode-task.js')`, where that file exports `run`.
 * Inside a bundle the file is missing, and the task runs inline.
 */
export function defineTask<Input, Output>(
  run: (input: Input) => Output | Promise<Output>,
  base: string | undefined,
  file: string,
): Task<Input, Output> {
  let found: { url?: string } | undefined
  return { run, module: () => (found ??= { url: locateModule(base, file)?.href }).url }
}

/** A CommonJS bundle has no `import.meta.url`. */
export function locateModule(base: string | undefined, file: string): URL | undefined {
  const url = base !== undefined && URL.canParse(file, base) ? new URL(file, base) : undefined
  return url && platform.hasModule(url) ? url : undefined
}
