/** The WebAssembly that `kernels/build.js` compiles from the package's `kernels` folder. */
export declare const KERNELS_BASE64: string
