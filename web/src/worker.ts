// Runs the checker away from the page. Its first message is the compiled module, and each later
// one a request. Anything that goes wrong is thrown, and the page then starts another worker.

interface Exports {
  memory: WebAssembly.Memory;
  reserve(length: number): number;
  respond(): number;
  length(): number;
}

self.onmessage = ({ data: module }: MessageEvent<WebAssembly.Module>) => {
  const wasm = new WebAssembly.Instance(module).exports as unknown as Exports;
  // The memory may move whenever the module runs, and its addresses are unsigned.
  const bytes = (start: number, length: number) =>
    new Uint8Array(wasm.memory.buffer, start >>> 0, length);
  self.onmessage = ({ data }: MessageEvent<string>) => {
    const request = new TextEncoder().encode(data);
    bytes(wasm.reserve(request.length), request.length).set(request);
    const answer = bytes(wasm.respond(), wasm.length());
    self.postMessage(JSON.parse(new TextDecoder().decode(answer)));
  };
};
