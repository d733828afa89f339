/** The WebAssembly that the build compiles from the package's `kernels` folder. */
export declare const KERNELS_BASE64: string
