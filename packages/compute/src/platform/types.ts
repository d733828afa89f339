/** A thread that runs `siltlake-worker.js`. */
export interface Thread {
  post(message: unknown, transfer: ArrayBuffer[]): void
  /** A busy thread keeps the process alive, and an idle one does not. */
  setBusy(busy: boolean): void
  stop(): void
}

export interface ThreadEvents {
  onMessage(message: unknown): void
  onFailure(error: unknown): void
}

/** An unnamed file that is gone once it is closed or the process ends. */
export interface ScratchFile {
  write(parts: readonly Uint8Array[], position: number): Promise<void>
  read(position: number, size: number): Promise<Uint8Array>
  close(): Promise<void>
}

/** What differs between Node and everywhere else. */
export interface Platform {
  /** How many threads can run at once; 0 where tasks must run inline. */
  threadCount(): number
  /** The bytes of memory that this process may use. */
  totalMemory(): number
  /** Whether a thread could import this module: in a bundle it is not there. */
  hasModule(url: URL): boolean
  startThread(url: URL, events: ThreadEvents): Thread
  openScratchFile(): Promise<ScratchFile>
}
