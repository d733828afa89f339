/** Inflates to at most `size` bytes, and throws on bad input. */
export type Inflate = (input: Uint8Array, size: number) => Uint8Array

/** What Node has built in, and other platforms load. */
export interface Platform {
  /** A buffer of its own that may hold anything, which saves clearing it. */
  allocate(size: number): Uint8Array
  crc32(bytes: Uint8Array): number
  loadGzip(): Promise<{ compress: (input: Uint8Array) => Uint8Array; inflate: Inflate }>
  loadBrotli(): Promise<Inflate>
}
