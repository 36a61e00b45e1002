// One worker, and the requests that wait for it.

import { XzReadableStream } from "xz-decompress";
import type { Exchanges } from "./protocol";

/** Work that ends within this many milliseconds is cheaper to finish than to stop. */
const GRACE = 80;

/** Nobody wants the answer any more. */
export class Cancelled extends Error {}

export async function load(): Promise<WebAssembly.Module> {
  const { ok, body } = await fetch(new URL("chaincheck.wasm.xz", import.meta.url));
  if (!ok || !body) throw new Error("the host does not have the checker");
  return WebAssembly.compile(await new Response(new XzReadableStream(body)).arrayBuffer());
}

interface Job {
  request: string;
  resolve(answer: unknown): void;
  reject(cause: Error): void;
}

export class Checker {
  private worker: Worker | undefined;
  private waiting: Job[] = [];
  private running: { job: Job; since: number; stop?: number } | undefined;

  constructor(private module: WebAssembly.Module) {}

  ask<K extends keyof Exchanges>(kind: K, fields: Exchanges[K][0]): Promise<Exchanges[K][1]> {
    // Half of a surrogate pair is no text; its replacement has the same length.
    const whole = (_: string, value: unknown) =>
      typeof value === "string" ? value.toWellFormed() : value;
    return new Promise((resolve, reject) => {
      const request = JSON.stringify({ kind, ...fields }, whole);
      this.waiting.push({ request, resolve: resolve as Job["resolve"], reject });
      this.next();
    });
  }

  /** Gives up every request. A worker cannot be interrupted, so a slow one is replaced. */
  cancel(): void {
    for (const job of this.waiting.splice(0)) job.reject(new Cancelled());
    const running = this.running;
    if (running && running.stop === undefined) {
      running.job.reject(new Cancelled());
      running.stop = window.setTimeout(
        () => this.replace(),
        running.since + GRACE - performance.now(),
      );
    }
  }

  private next(): void {
    const job = this.running ? undefined : this.waiting.shift();
    if (!job) return;
    this.running = { job, since: performance.now() };
    this.worker ??= this.start();
    this.worker.postMessage(job.request);
  }

  private start(): Worker {
    const worker = new Worker(new URL("worker.js", import.meta.url));
    worker.onmessage = ({ data }) => {
      this.running?.job.resolve(data);
      this.finish();
    };
    worker.onerror = (event) => {
      event.preventDefault();
      this.running?.job.reject(new Error(event.message || "the worker could not start"));
      this.replace();
    };
    worker.postMessage(this.module);
    return worker;
  }

  private replace(): void {
    if (this.worker) Object.assign(this.worker, { onmessage: null, onerror: null }).terminate();
    this.worker = undefined;
    this.finish();
  }

  private finish(): void {
    window.clearTimeout(this.running?.stop);
    this.running = undefined;
    this.next();
  }
}
