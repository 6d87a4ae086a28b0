"""Programs in WebAssembly, run by Wasmtime. Each turn has a fresh instance."""
